#include "report/origins.h"

#include <algorithm>

#include "exec/run.h"

namespace lanesmith::report {
namespace {

using term::Term;

void include(Origins& origins, isa::BufferId buffer, ByteRange range) {
  ByteRange& whole = origins.try_emplace(buffer, range).first->second;
  whole = {std::min(whole.first, range.first), std::max(whole.last, range.last)};
}

}  // namespace

/// The node of `term` is known already.
void OriginFinder::add(Term term, Origins& origins) const {
  if (term.isConstant()) return;
  const term::Node& node = term.node();
  const int end = term.low() + term.width();
  if (node.kind == term::Kind::Variable) {
    if (const auto word = exec::asInput(whole(node))) {
      include(origins, word->argument, {word->offset + term.low() / 8, word->offset + (end - 1) / 8});
    }
  } else if (node.kind == term::Kind::Concat) {
    int high = node.width;
    for (const Term part : node.operands) {
      const int low = high - part.width();
      const int from = std::max(low, term.low());
      if (const int to = std::min(high, end); from < to) add(extract(part, from - low, to - from), origins);
      high = low;
    }
  } else {
    for (const auto& [buffer, range] : known_.at(&node)) include(origins, buffer, range);
  }
}

Origins OriginFinder::find(std::span<const Term> terms) {
  // An accumulator makes terms too deep for recursion.
  std::vector<const term::Node*> stack;
  const auto pushUnknown = [&](std::span<const Term> all) {
    for (const Term term : all) {
      if (!term.isConstant() && !known_.contains(&term.node())) stack.push_back(&term.node());
    }
  };
  for (pushUnknown(terms); !stack.empty();) {
    const term::Node* node = stack.back();
    pushUnknown(node->operands);
    if (stack.back() != node) continue;
    Origins origins;
    for (const Term operand : node->operands) add(operand, origins);
    known_.try_emplace(node, std::move(origins));
    stack.pop_back();
  }
  Origins origins;
  for (const Term term : terms) add(term, origins);
  return origins;
}

}  // namespace lanesmith::report

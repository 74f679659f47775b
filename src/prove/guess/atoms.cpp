#include "prove/guess/atoms.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace lanesmith::prove {

using term::Node;
using term::Term;

std::vector<const Node*> partsIn(const exec::Symbols& symbols, std::span<const Term> terms) {
  std::vector<const Node*> parts;
  std::unordered_set<const Node*> seen;
  for (std::vector<Term> pending(terms.begin(), terms.end()); !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (next.isConstant() || !seen.insert(&next.node()).second) continue;
    if (partOf(next.node())) parts.push_back(&next.node());
    std::ranges::copy(symbols.inputsOf(next.node()), std::back_inserter(pending));
  }
  std::ranges::sort(parts, {}, &Node::id);
  return parts;
}

std::set<size_t> parametersIn(const exec::Symbols& symbols, std::span<const Term> terms) {
  std::set<size_t> parameters;
  for (const Node* node : partsIn(symbols, terms)) parameters.insert(partOf(*node)->parameter);
  return parameters;
}

bool isWrap(const Case& values, const Node& atom) {
  constexpr Wide kLeastModulus = 1 << 15;
  if (atom.bounds == nullptr) return false;
  if (isOpaque(atom)) return true;
  const std::optional<term::Quotient> quotient = asQuotient(atom);
  if (!quotient) return false;
  Wide period = 1;
  for (const auto& [node, coefficient] : toLinear(quotient->dividend).parts) {
    const std::optional<Part> part = partOf(*node);
    if (part && !part->isRemainder) period = std::max<Wide>(period, values.axes()[part->parameter].period);
  }
  return quotient->divisor * period >= kLeastModulus;
}

int64_t cycleOf(int64_t coefficient, int64_t divisor) {
  return divisor / std::gcd(coefficient % divisor, divisor);
}

std::vector<Term> framesOf(const exec::Outcome& outcome) {
  std::vector<Term> frames;
  std::unordered_set<Term, term::TermHash> seen;
  for (const exec::Footprint& access : outcome.footprints) {
    const Term frame = access.at.frame;
    if (!frame.isConstant() && !isFromData(frame) && seen.insert(frame).second) frames.push_back(frame);
  }
  return frames;
}

std::vector<Term> skewsOf(const Runs& runs) {
  constexpr int64_t kBlockBytes = 32;
  std::vector<Term> skews;
  const auto add = [&](const exec::Outcome& outcome, const ir::Function& function) {
    for (const exec::Footprint& access : outcome.footprints) {
      const auto isStream = [&](ir::ValueId value) {
        return function.typeOf(value).is(ir::Type::Kind::Align);
      };
      if (!isFromData(access.at.frame) && std::ranges::any_of(access.op->operands, isStream))
        skews.push_back(urem(access.at.frame, term::wide(kBlockBytes)));
    }
  };
  add(runs.source, runs.question().function());
  if (runs.target) add(*runs.target, runs.question().target->function());
  return skews;
}

}  // namespace lanesmith::prove

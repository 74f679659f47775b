#include "prove/lane/patterns.h"

#include <algorithm>

namespace lanesmith::prove {
namespace {

using term::Kind;
using term::Node;
using term::Term;

/// The only function of three operands that a pattern has is the fused multiply-add.
bool commutes(const Node& pattern) {
  return pattern.kind == Kind::Apply &&
         (pattern.function->order != term::Function::Order::Fixed || pattern.operands.size() == 3);
}

}  // namespace

bool Matcher::next() {
  for (; swaps_ < 1U << mostMet_; ++swaps_) {
    bindings_ = {};
    met_ = 0;
    const bool matches = match(pattern_, term_);
    mostMet_ = std::max(mostMet_, met_);
    if (!matches) continue;
    ++swaps_;
    return true;
  }
  return false;
}

// A slice of a variable matches the same slice of anything.
bool Matcher::bind(Term pattern, Term term) {
  const int width = pattern.node().width;
  if (pattern.width() < width) {
    const int low = term.low() - pattern.low();
    if (term.isConstant() || low < 0 || low + width > term.node().width) return false;
    term = extract(whole(term.node()), low, width);
  }
  Term& bound = bindings_[pattern];
  if (bound.isNone()) bound = term;
  return bound == term;
}

bool Matcher::match(Term pattern, Term term) {
  if (pattern.isConstant() || pattern.width() != term.width()) return pattern == term;
  const Node& ours = pattern.node();
  if (ours.kind == Kind::Variable) return bind(pattern, term);
  if (term.isConstant() || term.low() != pattern.low()) return false;
  const Node& theirs = term.node();
  if (ours.kind != theirs.kind || ours.width != theirs.width || ours.function != theirs.function ||
      ours.operands.size() != theirs.operands.size())
    return false;
  const bool swapped = commutes(ours) && (swaps_ >> met_++ & 1) != 0;
  for (size_t i = ours.kind == Kind::Ite ? 1 : 0; i < ours.operands.size(); ++i) {
    if (!match(ours.operands[i], theirs.operands[swapped && i < 2 ? 1 - i : i])) return false;
  }
  return true;
}

Term instantiate(Term pattern, const Bindings& bindings,
                 const std::function<Term(const Node&, std::span<const Term>)>& make) {
  if (pattern.isConstant()) return pattern;
  const Node& node = pattern.node();
  std::vector<Term> operands;
  for (const Term operand : node.operands) operands.push_back(instantiate(operand, bindings, make));
  const Term all = node.kind == Kind::Variable ? bindings[pattern] : make(node, operands);
  return extract(all, pattern.low(), pattern.width());
}

}  // namespace lanesmith::prove

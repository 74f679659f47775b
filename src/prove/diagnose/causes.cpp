#include "prove/diagnose/causes.h"

#include <algorithm>
#include <optional>

#include "numeric/any_order.h"
#include "prove/lane/nans.h"
#include "prove/lane/reassociate.h"

namespace lanesmith::prove {
namespace {

using term::Kind;
using term::Node;
using term::Term;

Term inUsualOrder(Term term) {
  const Node* node = wholeNode(term, Kind::Apply);
  return node != nullptr && numeric::anyOrderSumOf(*node->function) ? node->operands[0] : term;
}

bool isComputed(Term term) {
  if (term.isConstant() || term.node().kind == Kind::Variable) return false;
  return term.node().kind != Kind::Apply || !filtersNans(*term.node().function);
}

std::optional<Divergence> wrongOperand(const Divergence& wrong, Reassociator& normalise) {
  if (!isComputed(wrong.expected) || !isComputed(wrong.actual)) return std::nullopt;
  const Node& ours = wrong.expected.node();
  const Node& theirs = wrong.actual.node();
  if (ours.kind != theirs.kind || ours.function != theirs.function ||
      !std::ranges::equal(ours.operands, theirs.operands, {}, &Term::width, &Term::width))
    return std::nullopt;
  const auto same = [&](Term expected, Term actual) {
    std::tie(expected, actual) = normalise(expected, actual);
    return expected == actual;
  };
  std::vector<Term> wanted(ours.operands.begin(), ours.operands.end());
  const bool commutes = ours.kind == Kind::Apply ? ours.function->order != term::Function::Order::Fixed
                                                 : isAssociative(ours.kind);
  if (commutes && (same(wanted[0], theirs.operands[1]) || same(wanted[1], theirs.operands[0])))
    std::swap(wanted[0], wanted[1]);
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (isComputed(theirs.operands[i]) && !same(wanted[i], theirs.operands[i]))
      return Divergence{inUsualOrder(wanted[i]), theirs.operands[i]};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Divergence> causesOf(term::Pool& pool, Divergence wrong,
                                 const std::unordered_set<const Node*>& right) {
  Reassociator normalise(pool);
  std::vector<Divergence> causes;
  wrong.expected = inUsualOrder(wrong.expected);
  while (isComputed(wrong.actual) && !right.contains(&wrong.actual.node())) {
    const std::optional<Divergence> cause = wrongOperand(wrong, normalise);
    if (!cause) break;
    causes.push_back(wrong = *cause);
  }
  return causes;
}

}  // namespace lanesmith::prove

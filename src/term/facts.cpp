#include "term/facts.h"

#include <algorithm>
#include <array>

#include "term/rewrite.h"
#include "term/system.h"

namespace lanesmith::term {
namespace {

/// How many times a question may be cut in two.
constexpr int kRangeForks = 8;
constexpr int kConditionForks = 256;
/// Longer sums come from the lanes of integer vectors, and are no addresses.
constexpr size_t kMostParts = 24;

}  // namespace

void assume(Pool& pool, Term condition) {
  if (const Node* both = wholeNode(condition, Kind::And)) {
    for (const Term operand : both->operands) assume(pool, operand);
    return;
  }
  Pool::State& state = pool.state();
  if (condition.is(1)) return;
  state.facts.push_back(condition);
  std::vector<const Node*>& subjects = state.subjects.emplace_back();
  state.multiplies.push_back(false);
  visitNodes(std::array{condition}, [&](const Node& node) {
    if (node.bounds != nullptr && isProduct(node)) state.multiplies.back() = true;
    const bool isLeaf = node.kind == Kind::Variable || node.kind == Kind::Apply;
    // Nothing may tie an atom to its operands, as with a division by what may be 0.
    const bool isAtom = node.width == 64 && node.kind != Kind::Add && node.kind != Kind::Mul;
    if (isLeaf || isAtom) subjects.push_back(&node);
    return !isLeaf;
  });
  state.ranges.clear();
  std::erase_if(state.answers, [](const auto& answer) { return answer.second; });
}

std::span<const Term> factsOf(Pool& pool) { return pool.state().facts; }

bool mayHold(Term condition) {
  if (condition.isConstant()) return condition.is(1);
  Pool& pool = *condition.node().pool;
  if (const auto known = pool.state().answers.find(condition); known != pool.state().answers.end())
    return known->second;
  System system(pool);
  system.require(condition);
  int budget = kConditionForks;
  // The facts about products bound the size of a nest. They make many rows, and its order seldom needs them.
  if (System smaller = system; smaller.dropProductFacts() && !std::move(smaller).solve(budget))
    return pool.state().answers[condition] = false;
  budget = kConditionForks;
  return pool.state().answers[condition] = std::move(system).solve(budget).has_value();
}

bool isConsistent(Pool& pool) {
  System system(pool);
  for (const Term fact : factsOf(pool)) system.require(fact);
  int budget = kConditionForks;
  return std::move(system).solve(budget).has_value();
}

std::optional<Range> rangeWhere(Term term, Term condition) {
  if (term.isConstant()) return mayHold(condition) ? std::optional(rangeOf(term)) : std::nullopt;
  System system(*term.node().pool);
  system.require(condition);
  system.watch(exact(term));
  int budget = kConditionForks;
  return std::move(system).solve(budget);
}

Range deduceRange(const decltype(Linear::parts)& parts) {
  if (parts.size() > kMostParts) return intervalOf(Linear(parts, 0));
  Pool& pool = *parts[0].basis->pool;
  if (const auto known = pool.state().ranges.find(parts); known != pool.state().ranges.end())
    return known->second;
  System system(pool);
  system.watch({parts, 0});
  int budget = kRangeForks;
  // Where the facts contradict each other, any range is right.
  return pool.state().ranges[parts] = std::move(system).solve(budget).value_or(intervalOf(Linear(parts, 0)));
}

void audit(Pool& pool, std::function<void(std::string)> receiver) {
  pool.state().auditor = std::move(receiver);
}

}  // namespace lanesmith::term

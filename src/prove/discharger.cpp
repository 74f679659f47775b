#include "prove/discharger.h"

#include <algorithm>
#include <set>

#include "exec/symbols.h"

namespace lanesmith::prove {
namespace {

using term::Node;
using term::Term;

constexpr size_t kLargestClass = 2000;
constexpr size_t kLargestClassInFull = 200'000;
constexpr size_t kLargestOperandClass = 64;
constexpr int kDeepestOperand = 2000;

bool isCondition(const Node& node) { return node.width == 1 && soleVariable(whole(node)) != nullptr; }

bool sameOperation(Term a, Term b) {
  if (a.isConstant() || b.isConstant() || a.low() != b.low()) return false;
  const Node& x = a.node();
  const Node& y = b.node();
  return x.kind == y.kind && x.kind != term::Kind::Variable && x.width == y.width &&
         x.function == y.function &&
         std::ranges::equal(x.operands, y.operands, {}, &Term::width, &Term::width);
}

/// A model near the least values of the variables, which reads better than whatever the solver would pick.
std::optional<Model> smallModel(Term a, Term b) {
  constexpr int kTries = 33;
  term::Pool constants;
  for (int step = 0; step < kTries; ++step) {
    Model model;
    term::Rewriter evaluate(constants, [&](const Node& node, std::span<const Term>) {
      if (node.kind != term::Kind::Variable) return Term{};
      const Range range = rangeOf(whole(node));
      const Wide wanted = node.symbol.space == exec::space::kPeriod ? 0 : std::max<Wide>(range.low, 0) + step;
      return term::wide(model[node.symbol] = static_cast<uint64_t>(std::min(wanted, range.high)));
    });
    if (evaluate(a) != evaluate(b)) return model;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Term> Discharger::conditionsOf(Term a, Term b) {
  std::vector<Term> conditions;
  std::vector<const Node*> visited;
  visitNodes(std::array{a, b}, [&](const Node& node) {
    if (isCondition(node)) conditions.push_back(whole(node));
    if (node.bounds != nullptr || unconditional_.contains(&node)) return false;
    visited.push_back(&node);
    return true;
  });
  if (conditions.empty()) {
    unconditional_.insert(visited.begin(), visited.end());
    return {};
  }
  const Node* variable = soleVariable(conditions[0]);
  std::erase_if(conditions, [&](Term condition) { return soleVariable(condition) != variable; });
  return conditions;
}

term::Rewriter& Discharger::fixing(const Node& variable, size_t position) {
  const auto rule = [&variable, position](const Node& node, std::span<const Term>) {
    const Term same = whole(node);
    if (isCondition(node) && soleVariable(same) == &variable)
      return term::boolean(tabulated(same, position) != 0);
    return node.bounds != nullptr ? same : Term{};
  };
  return cases_.try_emplace({&variable, position}, pool_, rule).first->second;
}

// A lane under a tail mask depends on the length only through a few conditions, so a few lengths cover them
// all.
Judgement Discharger::judge(Term a, Term b, Effort effort) {
  if (a == b) return {};
  const std::vector<Term> conditions = conditionsOf(a, b);
  if (conditions.empty()) {
    std::tie(a, b) = reassociate_(a, b);
    return judgeCase(a, b, effort);
  }
  const Node& variable = *soleVariable(conditions[0]);
  const Range values = rangeOf(whole(variable));
  Judgement overall;
  std::set<std::vector<bool>> seen;
  std::vector<bool> truths(conditions.size());
  for (size_t position = 0; position < static_cast<size_t>(values.size()); ++position) {
    for (size_t i = 0; i < truths.size(); ++i) truths[i] = tabulated(conditions[i], position) != 0;
    if (!seen.insert(truths).second) continue;
    term::Rewriter& fix = fixing(variable, position);
    Judgement one = judge(fix(a), fix(b), effort);
    if (one.status == Status::Open) overall = one;
    if (one.status == Status::Open && effort == Effort::Full) break;
    if (one.status != Status::Refuted) continue;
    one.model[variable.symbol] = static_cast<uint64_t>(values.low + position);
    return one;
  }
  return overall;
}

Judgement Discharger::judgeCase(Term a, Term b, Effort effort) {
  if (a == b || congruent(a, b, effort, 0)) return {};
  if (a.isConstant() && b.isConstant()) return {Status::Refuted};
  if (!isBounded(a) || !isBounded(b)) {
    Judgement judgement = byClass(a, b, effort, effort == Effort::Full ? kLargestClassInFull : kLargestClass);
    // A class forgets the ranges of the integer arguments, so what it refutes may lie outside them.
    const auto isRanged = [](const Node& node) { return node.bounds != nullptr; };
    if (judgement.status != Status::Refuted || findNode(std::array{a, b}, isRanged) == nullptr)
      return judgement;
    if (effort == Effort::Quick) return {Status::Open, {}, Obstacle::Untried};
  } else if (std::optional<Model> model = smallModel(a, b)) {
    return {Status::Refuted, std::move(*model)};
  }
  term::Solution solution = lemmas_.separate(expand(a), expand(b), Effort::Full);
  if (solution.answer == term::Solution::Answer::Unsatisfiable) return {};
  if (solution.answer == term::Solution::Answer::Unknown)
    return {Status::Open, {}, lemmas_.spent(Effort::Full)};
  return {Status::Refuted, std::move(solution.model)};
}

Judgement Discharger::byClass(Term a, Term b, Effort effort, size_t mostSteps) {
  std::vector<LaneClass::Input> inputs;
  const std::optional<LaneClass> outer = LaneClass::of(a, b, LaneClass::Depth::Shared, mostSteps, inputs);
  if (!outer) return {Status::Open, {}, Obstacle::Size};
  const Lemmas::Lemma general = lemmas_.decide(*outer, pool_.options(), effort);
  if (general.status != Status::Refuted) return {general.status, {}, general.reason};
  const std::optional<LaneClass> whole = LaneClass::of(a, b, LaneClass::Depth::Inputs, mostSteps, inputs);
  if (!whole) return {Status::Open, {}, Obstacle::Size};
  const Lemmas::Lemma lemma = lemmas_.decide(*whole, pool_.options(), effort);
  Judgement judgement{lemma.status, {}, lemma.reason};
  for (size_t i = 0; i < lemma.inputs.size(); ++i)
    judgement.model[inputs[i].first->symbol] |= uint64_t{lemma.inputs[i]} << (8 * inputs[i].second);
  return judgement;
}

bool Discharger::congruent(Term a, Term b, Effort effort, int depth) {
  if (!sameOperation(a, b) || depth > kDeepestOperand) return false;
  auto& known = operands_[static_cast<size_t>(effort)];
  return std::ranges::equal(a.node().operands, b.node().operands, [&](Term x, Term y) {
    if (x == y || (x.isConstant() && y.isConstant())) return x == y;
    if (const auto found = known.find({x, y}); found != known.end()) return found->second;
    const bool equal = congruent(x, y, effort, depth + 1) ||
                       byClass(x, y, effort, kLargestOperandClass).status == Status::Proved;
    return known[{x, y}] = equal;
  });
}

void Discharger::restate(Term term) {
  std::vector<LaneClass::Input> inputs;
  if (const auto lanes = LaneClass::of(term, term, LaneClass::Depth::Inputs, kLargestOperandClass, inputs)) {
    std::ignore = lemmas_.decide(*lanes, pool_.options(), Effort::Quick);
  }
}

}  // namespace lanesmith::prove

#include "prove/check/discharger.h"

#include <algorithm>
#include <set>
#include <utility>

#include "prove/check/refinement.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using term::Node;
using term::Term;
using term::wide;

constexpr size_t kLargestClass = 2000;
constexpr size_t kLargestClassInFull = 200'000;
constexpr size_t kLargestOperandClass = 64;
constexpr int kDeepestOperand = 2000;
/// One goal is split into at most this many parts, by at most this many subjects.
constexpr int64_t kMostLeaves = 1 << 13;
constexpr int kMostSubjects = 8;

constexpr int kFewLiterals = 24;

int literalsIn(Term condition) {
  int count = 0;
  visitNodes(std::array{condition}, [&](const Node& node) {
    count += node.width == 1 && node.kind == term::Kind::Slt ? 1 : 0;
    return node.width == 1;
  });
  return count;
}

/// Whether `term` is all that a buffer holds. A solver can do no more with two of these than congruence has.
bool isContents(Term term) {
  return term.width() == 64 && !term.isConstant() && exec::isSummary(term.node());
}

bool hasIntegerVariables(Term a, Term b) {
  return findNode(std::array{a, b}, [](const Node& node) {
           return node.kind == term::Kind::Variable && node.bounds != nullptr;
         }) != nullptr;
}

}  // namespace

Judgement Discharger::judge(Term expected, Term actual, Effort effort) {
  if (expected == actual) return {};
  if (isContents(expected) && isContents(actual)) return judgeContents(expected, actual, effort);
  leavesLeft_ = kMostLeaves;
  // A condition with a literal for each lane is quicker to evaluate than to reason about.
  const bool isLong = expected.width() == 1 && literalsIn(ne(expected, actual)) > kFewLiterals;
  if (!isLong && expected.width() == 1 && !mayHold(ne(expected, actual))) return {};
  if (!isLong && isBounded(expected) && isBounded(actual))
    return judgeLeaf(term::boolean(true), expected, actual, effort);
  return judgeWhere(term::boolean(true), expected, actual, effort, 0);
}

// Contents are a chain of stores. Two chains are equal if their links are.
Judgement Discharger::judgeContents(Term a, Term b, Effort effort) {
  const Judgement apart{Status::Refuted, {}, Obstacle::Uninterpreted};
  std::vector<std::pair<Term, Term>> values;
  for (std::vector<std::pair<Term, Term>> pending{{a, b}}; !pending.empty();) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    if (x == y) continue;
    if (x.isConstant() && y.isConstant()) return apart;
    if (!isContents(x) || !isContents(y)) {
      values.emplace_back(x, y);
      continue;
    }
    if (!haveSameOperation(x, y)) return apart;
    for (size_t i = x.node().operands.size(); i-- > 0;)
      pending.emplace_back(x.node().operands[i], y.node().operands[i]);
  }
  for (const auto& [x, y] : values) {
    // The words of a chain hold several lanes.
    const Node* lanes = wholeNode(x, term::Kind::Concat);
    int low = x.width();
    for (const Term lane : lanes != nullptr && !isBounded(y) ? lanes->operands : std::span(&x, 1)) {
      Judgement one = judge(lane, extract(y, low -= lane.width(), lane.width()), effort);
      if (one.status != Status::Proved) return one;
    }
  }
  return {};
}

// A lane under a tail mask depends on the length only through a few literals, so a few intervals cover it.
Judgement Discharger::judgeWhere(Term where, Term a, Term b, Effort effort, int depth) {
  if (a == b) return {};
  const Node* subject = nullptr;
  std::set<Wide> ends{INT64_MAX};
  visitNodes(std::array{a, b}, [&](const Node& node) {
    const std::optional<term::Literal> literal = node.width == 1 ? asLiteral(whole(node)) : std::nullopt;
    if (literal && subject == nullptr && !isFromData(whole(node))) subject = literal->subject;
    if (literal && literal->subject == subject) ends.insert(literal->threshold);
    return forms_.hasLiterals(node);
  });
  // A reduction has a literal for each lane, and often the same normal form as it stands.
  if (std::ssize(ends) > kFewLiterals && a.width() > 1) {
    const auto [x, y] = forms_.reassociate(forms_.pruned(a), forms_.pruned(b));
    if (x == y) return {};
  }
  if (subject == nullptr || depth == kMostSubjects || (leavesLeft_ -= std::ssize(ends)) < 0)
    return judgeLeaf(where, a, b, effort);
  Judgement overall;
  for (Wide next = INT64_MIN; const Wide end : ends) {
    const Wide start = std::exchange(next, end + 1);
    // Every literal of this subject in the goal has one value throughout the interval.
    const Range point{start, start};
    const Term x = forms_.given(*subject, point, a);
    const Term y = forms_.given(*subject, point, b);
    if (x == y) continue;
    const Term inside = where & sle(wide(start), whole(*subject)) & sle(whole(*subject), wide(end));
    if (inside.is(0) || (depth > 0 && !mayHold(inside))) continue;
    Judgement one = judgeWhere(inside, x, y, effort, depth + 1);
    if (one.status == Status::Proved) continue;
    if (one.status == Status::Refuted || effort == Effort::Full) return one;
    overall = std::move(one);
  }
  return overall;
}

Judgement Discharger::judgeLeaf(Term where, Term a, Term b, Effort effort) {
  a = chooseUndefined(a, b);
  if (isBounded(a) && isBounded(b)) {
    where = where & ne(a, b);
    if (!mayHold(where)) return {};
    if (!isFromData(where))
      return effort == Effort::Quick && !where.is(1)
                 ? Judgement{Status::Open, {}, Obstacle::Untried, where, true}
                 : bySolver(where, a, b);
  }
  std::tie(a, b) = forms_.reassociate(a, b);
  if (a == b || congruent(a, b, effort, 0)) return {};
  Judgement judgement =
      a.isConstant() && b.isConstant()
          ? Judgement{Status::Refuted}
          : byClass(a, b, effort, effort == Effort::Full ? kLargestClassInFull : kLargestClass);
  if (judgement.status == Status::Proved || !mayHold(where)) return {};
  judgement.where = where;
  // A class forgets what is known of the integers, so what it refutes may lie outside the case.
  if (judgement.status != Status::Refuted || !hasIntegerVariables(a, b)) return judgement;
  return effort == Effort::Quick ? Judgement{Status::Open, {}, Obstacle::Untried, where, true}
                                 : bySolver(where, a, b);
}

Judgement Discharger::bySolver(Term where, Term a, Term b) {
  const Term differs = where & ne(expand(a), expand(b));
  const term::Solution solution = lemmas_.separate(term::boolean(false), differs, Effort::Full);
  if (solution.answer == term::Solution::Answer::Unsatisfiable) return {};
  if (solution.answer == term::Solution::Answer::Unknown)
    return {Status::Open, {}, lemmas_.spent(Effort::Full), where};
  for (const Node* node : nodesOf(std::array{differs})) {
    const auto value = solution.model.find(node->symbol);
    if (partOf(*node) && value != solution.model.end()) where = where & eq(whole(*node), wide(value->second));
  }
  return {Status::Refuted, solution.model, Obstacle::None, where};
}

Judgement Discharger::byClass(Term a, Term b, Effort effort, size_t mostSteps) {
  if (isContents(a) && isContents(b)) return {Status::Open, {}, Obstacle::Uninterpreted};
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
  if (!haveSameOperation(a, b) || depth > kDeepestOperand) return false;
  auto& known = operands_[static_cast<size_t>(effort)];
  return std::ranges::equal(a.node().operands, b.node().operands, [&](Term x, Term y) {
    if (x == y || (x.isConstant() && y.isConstant())) return x == y;
    if (const auto found = known.find({x, y}); found != known.end()) return found->second;
    const bool equal = isBounded(x) && isBounded(y)
                           ? mustHold(eq(x, y))
                           : congruent(x, y, effort, depth + 1) ||
                                 byClass(x, y, effort, kLargestOperandClass).status == Status::Proved;
    return known[{x, y}] = equal;
  });
}

}  // namespace lanesmith::prove

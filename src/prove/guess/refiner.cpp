#include "prove/guess/refiner.h"

#include <algorithm>

#include <fmt/format.h>

#include "prove/guess/atoms.h"
#include "support/arithmetic.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using term::Node;
using term::Term;
using term::wide;

constexpr int64_t kLongestPeriod = 1 << 16;
constexpr int64_t kLongestCycle = 32;
/// No stride or count of a loop in the Unified Buffer is larger than the first, and none in GM than the
/// second.
constexpr int64_t kFarStride = 1 << 20;
constexpr int64_t kFarLength = int64_t{1} << 40;

}  // namespace

void Refiner::split(Term condition, const std::string& precondition) const {
  if (condition.isConstant()) return;
  std::optional<Formula> formula = Formula::of(condition, trial_.values().axes());
  if (!formula || !mayHold(condition) || !mayHold(~condition)) return;
  auto [holds, fails] = trial_.values().split(std::move(*formula));
  Plan failing = plan_;
  if (failing.violates.empty()) failing.violates = precondition;
  throw Refined{{{std::move(holds), plan_}, {std::move(fails), std::move(failing)}}};
}

void Refiner::splitByLiteral(Term condition) const {
  visitNodes(std::array{condition}, [&](const Node& node) {
    if (node.width == 1 && isComparison(node.kind)) split(whole(node));
    return node.width == 1;
  });
}

void Refiner::bisect(Term integer) const {
  const Range range = rangeOf(integer);
  if (range.size() <= 1) return;
  const Wide middle = floorDiv(range.low + range.high, 2);
  const Wide last = range.low >= 0   ? std::min(middle, 2 * range.low)
                    : range.high < 0 ? std::max(middle, 2 * range.high - 1)
                                     : -1;
  split(sle(integer, wide(last)));
}

void Refiner::regroup(const term::Linear& sum, int64_t divisor) const {
  const std::span<const Axis> axes = trial_.values().axes();
  std::vector<int64_t> factors(axes.size(), 1);
  for (const auto& [product, coefficient] : sum.parts) {
    const int64_t cycle = cycleOf(coefficient, divisor);
    // A stride is a factor beside the variable of its loop.
    std::vector<const Node*> own = factorsOf(*product);
    std::erase_if(own, [](const Node* factor) { return !limitOf(*factor).isNone(); });
    if (own.size() > 1 && cycle > 1) return;
    const std::optional<Part> part = own.size() == 1 ? partOf(*own[0]) : std::nullopt;
    if (part && !part->isRemainder && cycle <= kLongestPeriod / axes[part->parameter].period)
      factors[part->parameter] = std::max(factors[part->parameter], cycle);
  }
  if (std::ranges::count(factors, 1) < std::ssize(factors))
    throw Refined{{{trial_.values().regrouped(factors), plan_}}};
}

void Refiner::regroupQuotients(Terms terms) const {
  for (const Node* node : nodesOf(terms)) {
    const std::optional<term::Quotient> quotient = asQuotient(*node);
    if (quotient && !isWrap(trial_.values(), *node)) regroup(toLinear(quotient->dividend), quotient->divisor);
  }
}

void Refiner::unrollQuotients(Terms terms) const {
  Plan plan = plan_;
  for (const Node* node : nodesOf(terms)) {
    const std::optional<term::Quotient> quotient = asQuotient(*node);
    if (!quotient) continue;
    for (const auto& [variable, coefficient] : toLinear(quotient->dividend).parts) {
      const int64_t cycle = cycleOf(coefficient, quotient->divisor);
      for (const auto& [loop, partition] : partitions_) {
        if (partition.count != limitOf(*variable) || loop->regions.empty() ||
            cycle > kLongestCycle / partition.unroll)
          continue;
        plan.unroll[loop] = std::max(plan.unroll[loop], partition.unroll * cycle);
      }
    }
  }
  if (plan.unroll != plan_.unroll) replan(std::move(plan));
}

void Refiner::splitOffFar(Terms terms, int64_t far) const {
  for (const size_t index : parametersIn(trial_.symbols(), terms)) {
    const Parameter& parameter = trial_.question().parameters[index];
    const Term value = trial_.integers()[index];
    const std::string fits = fmt::format("{} <= {}", parameter.name, far);
    split(sle(wide(0), value), isSigned(parameter.type) ? parameter.name + " >= 0" : fits);
    split(sle(value, wide(far)), fits);
    split(sle(wide(-far), value));
  }
}

void Refiner::unwrap(const Node& wrap) const {
  const Term wraps = whole(wrap);
  if (!Formula::of(wraps, trial_.values().axes())) return;
  if (isOpaque(wrap)) {
    splitOffFar(std::array{wraps}, kFarLength);
    return splitOffFar(std::array{wraps}, std::ssize(partsIn(trial_.symbols(), std::array{wraps})) > 1
                                              ? kFarStride
                                              : kFarLength);
  }
  const std::set<size_t> parameters = parametersIn(trial_.symbols(), std::array{wraps});
  for (const bool above : {true, false}) {
    const Term fits = above ? sle(wraps, wide(0)) : sle(wide(0), wraps);
    if (fits.isConstant()) continue;
    std::string precondition;
    if (parameters.size() == 1) {
      const size_t index = *parameters.begin();
      const Term value = trial_.integers()[index];
      const std::optional<Range> inside = rangeWhere(value, fits);
      const std::optional<Range> outside = rangeWhere(value, ~fits);
      const std::string& name = trial_.question().parameters[index].name;
      if (inside && outside && inside->high < outside->low && outside->low > kLongestCycle)
        precondition = fmt::format("{} <= {}", name, static_cast<int64_t>(outside->low - 1));
      if (inside && outside && outside->high < inside->low && outside->high < kLongestCycle)
        precondition =
            fmt::format("{} >= {}", name, std::max<int64_t>(static_cast<int64_t>(outside->high + 1), 0));
    } else if (trial_.question().options.infer) {
      splitOffFar(std::array{wraps}, (1 << 16) - 1);
      precondition = spell(trial_, fits);
    }
    split(fits, precondition);
  }
}

void Refiner::splitSigns(const Node& division) const {
  const bool isSigned = division.kind == term::Kind::SDiv || division.kind == term::Kind::SRem;
  for (const int64_t least : {1, 0}) {
    const Term operand = division.operands[least];
    const Term inRange = sle(wide(least), isSigned ? sext(operand, 64) : zext(operand, 64));
    split(inRange, spell(trial_, inRange));
  }
}

void Refiner::splitChoices(Terms terms) const {
  for (const Node* node : nodesOf(terms)) {
    if (node->bounds == nullptr) continue;
    if (node->kind == term::Kind::Ite && node->width > 1) splitByLiteral(node->operands[0]);
    if (isWrap(trial_.values(), *node)) unwrap(*node);
    if (node->kind >= term::Kind::UDiv && node->kind <= term::Kind::SRem && !node->operands[1].isConstant())
      splitSigns(*node);
  }
}

void Refiner::unwrapIterations(const exec::Outcome& outcome) const {
  exec::Symbols& symbols = trial_.symbols();
  for (const Node* node : nodesOf(framesOf(outcome))) {
    if (!isWrap(trial_.values(), *node)) continue;
    Term last = whole(*node);
    std::vector<Term> variables = symbols.loopVariablesOf(std::array{last});
    if (variables.empty()) continue;
    // A second iteration in memory bounds the stride.
    for (const Term variable : variables) {
      if (const Term count = limitOf(variable.node()); !count.isNone()) split(slt(wide(1), count));
    }
    splitOffFar(std::array{last}, kFarStride);
    std::ranges::reverse(variables);
    for (const Term variable : variables) {
      const Term count = limitOf(variable.node());
      if (count.isNone()) continue;
      exec::Substitution there(symbols);
      there.set(variable, count - wide(1));
      last = there(last);
    }
    splitChoices(std::array{last});
  }
}

void Refiner::reverse(const exec::Outcome& outcome) const {
  Plan plan = plan_;
  for (const exec::Footprint& access : outcome.footprints) {
    if (!access.isStore() || !isBounded(access.at.frame)) continue;
    for (const auto& [product, coefficient] : toLinear(access.at.frame).parts) {
      for (const exec::Loop* loop : nestOf(access.loop)) {
        if (coefficient < 0 && std::ranges::count(factorsOf(*product), &loop->variable.node()) > 0)
          plan.reversed.insert(loop->op);
      }
    }
  }
  if (plan.reversed != plan_.reversed) replan(std::move(plan));
}

void Refiner::unrollTwice(std::span<const ir::Op* const> loops) const {
  Plan plan = plan_;
  for (const ir::Op* loop : loops) plan.unroll.emplace(loop, 2);
  if (plan.unroll != plan_.unroll) replan(std::move(plan));
}

void Refiner::pin(Terms terms, Wide most) const {
  const Node* fewest = nullptr;
  for (const Node* node : partsIn(trial_.symbols(), terms)) {
    const Wide size = rangeOf(whole(*node)).size();
    if (size > most) continue;
    fewest = node;
    most = size - 1;
  }
  if (fewest == nullptr) return;
  Plan plan = plan_;
  plan.pinned = partOf(*fewest);
  Refiner(trial_, plan).continuePinning();
  // If the facts leave it one value, it is a constant in a new trial.
  const Case tighter = trial_.values().regrouped(std::vector<int64_t>(trial_.integers().size(), 1));
  if (!std::ranges::equal(tighter.axes(), trial_.values().axes())) throw Refined{{{tighter, plan}}};
}

void Refiner::continuePinning() const {
  if (!plan_.pinned) return;
  for (const Node* node : partsIn(trial_.symbols(), trial_.integers().subspan(plan_.pinned->parameter, 1))) {
    if (partOf(*node)->isRemainder == plan_.pinned->isRemainder) bisect(whole(*node));
  }
}

std::vector<Term> Refiner::counts() const {
  std::vector<Term> all;
  for (const auto& [loop, partition] : partitions_) {
    if (!partition.count.isConstant() && std::ranges::count(all, partition.count) == 0)
      all.push_back(partition.count);
  }
  return all;
}

}  // namespace lanesmith::prove

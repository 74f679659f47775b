#include "prove/check/case.h"

#include <algorithm>
#include <map>

#include "exec/symbols.h"
#include "support/arithmetic.h"
#include "term/facts.h"

namespace lanesmith::prove {

using term::Term;
using term::wide;

std::optional<Part> partOf(const term::Node& node) {
  if (!exec::isVariable(node, exec::space::kInteger)) return std::nullopt;
  return Part{static_cast<size_t>(node.symbol.index / 2), node.symbol.index % 2 == 1};
}

std::optional<Formula> Formula::of(Term condition, std::span<const Axis> axes) {
  Formula formula;
  std::map<const term::Node*, size_t> steps;
  const auto operandOf = [&](Term term) {
    return term.isConstant() ? Operand{term} : Operand{{}, steps.at(&term.node()), term.low(), term.width()};
  };
  for (const term::Node* node : nodesOf(std::array{condition})) {
    const std::optional<Part> part = partOf(*node);
    if (node->kind == term::Kind::Apply || (node->kind == term::Kind::Variable && !part)) return std::nullopt;
    Step step{node->kind, node->width, {}, part.value_or(Part{}), part ? axes[part->parameter] : Axis{}};
    for (const Term operand : node->operands) step.operands.push_back(operandOf(operand));
    steps[node] = formula.steps_.size();
    formula.steps_.push_back(std::move(step));
  }
  formula.result_ = operandOf(condition);
  return formula;
}

Term Formula::at(term::Pool& pool, std::span<const Term> parameters) const {
  std::vector<Term> values;
  const auto valueOf = [&](const Operand& operand) {
    return operand.constant.isNone() ? extract(values[operand.step], operand.low, operand.width)
                                     : operand.constant;
  };
  for (const Step& step : steps_) {
    if (step.kind == term::Kind::Variable) {
      const Term whole = parameters[step.part.parameter];
      const Term count = floorQuotient(whole, step.axis.period);
      values.push_back(step.part.isRemainder
                           ? floorQuotient(whole - count * wide(step.axis.period), step.axis.step)
                           : count);
      continue;
    }
    std::vector<Term> operands;
    for (const Operand& operand : step.operands) operands.push_back(valueOf(operand));
    values.push_back(rebuild(pool, {.kind = step.kind, .width = static_cast<uint8_t>(step.width)}, operands));
  }
  return valueOf(result_);
}

Case::Case(const Question& question) : question_(&question) {
  for (const Parameter& parameter : question.parameters) axes_.push_back({parameter.range});
  if (!question.assumptions.empty()) tighten();
}

Case::Case(const Question& question, const std::vector<int64_t>& integers)
    : question_(&question), isDetached_(true) {
  for (const int64_t value : integers) axes_.push_back({{value, value}});
  for (size_t i = 0; i < axes_.size(); ++i) isEmpty_ |= !axes_[i].values.within(question.parameters[i].range);
}

std::array<Case, 2> Case::split(Formula condition) const {
  const auto shared = std::make_shared<const Formula>(std::move(condition));
  std::array parts{*this, *this};
  for (const bool holds : {true, false}) {
    Case& part = parts[holds ? 0 : 1];
    part.branch_ = std::make_shared<const Branch>(Branch{branch_, shared, holds, depth() + 1});
    part.facts_.emplace_back(shared, holds);
    part.tighten();
  }
  return parts;
}

Case Case::regrouped(std::span<const int64_t> factors) const {
  Case same = *this;
  same.tighten();
  for (size_t i = 0; i < axes_.size(); ++i) {
    if (factors[i] <= 1) continue;
    Axis& axis = same.axes_[i];
    if (axis.remainder == Range{0, 0}) axis.step = axis.period;
    axis.period *= factors[i];
    axis.remainder = {0, axis.period / axis.step - 1};
  }
  same.tighten();
  return same;
}

std::optional<std::vector<Term>> Case::enter(term::Pool& pool) const {
  if (isEmpty_) return std::nullopt;
  std::vector<Term> parameters;
  for (const auto& [values, period, remainder, step] : axes_) {
    const int64_t index = 2 * std::ssize(parameters);
    const Range counts{ceilDiv(values.low - remainder.high * step, period),
                       floorDiv(values.high - remainder.low * step, period)};
    if (counts.size() <= 0 || remainder.size() <= 0) return std::nullopt;
    const Term value = boundedVariable(pool, {exec::space::kInteger, index}, counts) * wide(period) +
                       boundedVariable(pool, {exec::space::kInteger, index + 1}, remainder) * wide(step);
    parameters.push_back(values.size() == 1 && !value.isConstant() ? wide(values.low) : value);
    assume(pool, sle(wide(values.low), value));
    assume(pool, sle(value, wide(values.high)));
  }
  if (const auto block = question_->blockAxis())
    assume(pool, slt(parameters[*block], parameters[*block + 1]));
  for (const Predicate& assumption : question_->assumptions) assume(pool, assumption.holds(parameters));
  for (const auto& [formula, holds] : facts_) {
    const Term condition = formula->at(pool, parameters);
    assume(pool, holds ? condition : ~condition);
  }
  return isConsistent(pool) ? std::optional(parameters) : std::nullopt;
}

void Case::tighten() {
  term::Pool pool;
  const std::optional<std::vector<Term>> parameters = enter(pool);
  isEmpty_ = !parameters;
  for (size_t i = 0; parameters && i < axes_.size(); ++i) {
    Axis& axis = axes_[i];
    const Term value = (*parameters)[i];
    axis.values = axis.values.intersect(rangeOf(value));
    const Range rest = rangeOf(value - floorQuotient(value, axis.period) * wide(axis.period));
    axis.remainder = axis.remainder.intersect({ceilDiv(rest.low, axis.step), floorDiv(rest.high, axis.step)});
    isEmpty_ |= axis.values.size() <= 0;
  }
}

bool Case::isPoint() const {
  return std::ranges::all_of(axes_, [](const Axis& axis) { return axis.values.size() == 1; });
}

Wide Case::magnitude() const {
  Wide sum = 0;
  for (const Axis& axis : axes_) {
    const Wide nearest = isEmpty_ ? 0 : axis.values.nearest(0);
    sum += nearest < 0 ? -nearest : nearest;
  }
  return sum;
}

}  // namespace lanesmith::prove

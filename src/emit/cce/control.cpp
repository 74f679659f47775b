// Ops with regions. The values that cross a region's boundary are variables declared outside it.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "emit/cce/printer.h"
#include "ir/views.h"

namespace lanesmith::emit::cce {

/// The assignments are simultaneous, so each waits for those that read its variable.
void Printer::assign(std::span<const ir::ValueId> variables, std::span<const ir::ValueId> values) {
  std::vector<std::pair<Expression, std::string>> moves;
  for (size_t i = 0; i < variables.size(); ++i) {
    const Expression& variable = slots_[variables[i]].expression;
    std::string value = valueOf(values[i]).text;
    if (value != variable.text) moves.emplace_back(variable, std::move(value));
  }
  while (!moves.empty()) {
    auto ready = std::ranges::find_if(moves, [&](const auto& move) {
      return std::ranges::none_of(moves, [&](const auto& other) {
        return &other != &move && wordsIn(other.second).contains(move.first.text);
      });
    });
    if (ready == moves.end()) {
      ready = moves.begin();
      const Expression& variable = ready->first;
      const std::string old = names_.fresh(variable.text + "Old");
      line(fmt::format("{} {} = {};", typeName(variable.type, function_.location), old, variable.text));
      for (auto& move : moves) move.second = replaceWords(move.second, {{variable.text, old}});
    }
    line(fmt::format("{} = {};", ready->first.text, ready->second));
    moves.erase(ready);
  }
}

void Printer::body(const ir::Region& region, std::span<const ir::ValueId> variables) {
  statements(region);
  if (!variables.empty()) assign(variables, region.ops.back().operands);
}

/// Opens the loop's block, and returns its head. The vector unit has only hardware loops, which count a
/// `uint16_t` up from 0.
std::string Printer::openLoop(const ir::Op& op, const std::string& counter) {
  const ir::ForOp loop(op);
  const auto hardwareLoop = [&](const std::string& trips) {
    return fmt::format("for (uint16_t {0} = 0; {0} < {1}; {2})", counter, trips, style_.increment(counter));
  };
  if (const analysis::Index* trips = forms_.tripsOf(loop.induction())) {
    scalars_->nameCounter(loop.induction(), counter);
    openBlock();
    return hardwareLoop(scalars_->trips(*trips));
  }
  const Expression lower = withSign(typed(loop.lower()), true);
  const Expression upper = withSign(typed(loop.upper()), true);
  const Expression step = withSign(typed(loop.step()), true);
  const std::string type = typeName(lower.type, op.location);
  if (!scope_ || (upper.literal && lower.literal && step.literal)) {
    slots_[loop.induction()].expression = {counter, lower.type};
    openBlock();
    return fmt::format("for ({0} {1} = {2}; {1} < {3}; {1} += {4})", type, counter, lower.text,
                       upper.within(Expression::Binding::Sum), step.text);
  }

  const Expression one = integerLiteral(1, lower.type.element);
  Expression count = lower.literal == 0 ? upper : infix(upper, "-", lower);
  if (step.literal != 1) count = infix(infix(infix(count, "-", one), "/", step), "+", one);
  const std::string trips = names_.fresh("trips");
  line(fmt::format("const uint16_t {} = {} ? {} : 0;", trips, infix(upper, ">", lower).text,
                   count.within(Expression::Binding::Sum)));
  openBlock();
  Expression at = cast({counter, ir::Type::scalar(ir::Element::U16)}, lower.type, op.location);
  if (step.literal != 1) at = infix(at, "*", step);
  define(loop.induction(), lower.literal == 0 ? at : infix(lower, "+", at), false);
  return hardwareLoop(trips);
}

void Printer::countedLoop(const ir::Op& op) {
  const ir::ForOp loop(op);
  for (const auto& [initial, argument, next, result] : loop.carried()) {
    const ir::ValueId made = lifetimes_.originOf(next);
    if (function_.values[argument].name.empty()) {
      const bool isNamed = !function_.values[made].name.empty();
      slots_[argument].stem = isNamed ? Stem{stemOf(made)} : slots_[made].stem;
    }
    takeOver(initial, argument);
    slots_[made].destination = argument;
  }
  for (std::string& comment : comments_.above(op.location))
    blocks_.back().lines.push_back({"", std::move(comment)});
  const std::string counter = names_.counter(function_.values[loop.induction()].name);
  const std::string head = openLoop(op, counter);
  body(loop.body(), loop.arguments());
  closeBlock(head);
  names_.release(counter);
  for (const auto& [initial, argument, next, result] : loop.carried()) {
    slots_[result].stem = slots_[argument].stem;
    slots_[result].expression = slots_[argument].expression;
    slots_[result].isVariable = true;
    if (slots_[argument].variable != nullptr) hold(*slots_[argument].variable, result);
  }
}

void Printer::whileLoop(const ir::Op& loop) {
  const ir::Region& before = loop.regions[0];
  const ir::Region& after = loop.regions[1];
  for (size_t i = 0; i < loop.operands.size(); ++i)
    declareOwn(before.arguments[i], valueOf(loop.operands[i]).text);
  for (size_t i = 0; i < loop.results.size(); ++i) {
    declareOwn(loop.results[i], "");
    slots_[after.arguments[i]].expression = slots_[loop.results[i]].expression;
  }
  openBlock();
  statements(before);
  const std::span<const ir::ValueId> passed = before.ops.back().operands;
  assign(loop.results, passed.subspan(1));
  line(fmt::format("if (!{}) break;", valueOf(passed[0]).within(Expression::Binding::Tight)));
  body(after, before.arguments);
  closeBlock("while (true)");
}

void Printer::branch(const ir::Op& op) {
  for (const ir::ValueId result : op.results) declare(result);
  const std::string condition = valueOf(ir::IfOp(op).condition(), "condition").text;
  openBlock();
  body(ir::IfOp(op).thenRegion(), op.results);
  closeBlock(fmt::format("if ({})", condition));
  if (ir::IfOp(op).elseRegion().ops.empty()) return;
  openBlock();
  body(ir::IfOp(op).elseRegion(), op.results);
  closeBlock("else");
}

void Printer::vectorScope(const ir::Op& op) {
  for (const ir::ValueId result : op.results) declareOwn(result, "");
  if (scope_) return body(op.regions[0], op.results);
  scope_ = blocks_.size();
  if (!scalars_) startScalars();
  openBlock();
  body(op.regions[0], op.results);
  if (opensVectorScopes_) {
    closeBlock("__VEC_SCOPE__");
    for (const Variable& variable : variables_) names_.release(variable.expression.text);
    for (const auto& [fields, name] : traits_) names_.release(name);
  } else {
    Lines inner = takeBlock();
    std::ranges::move(inner, std::back_inserter(blocks_.back().lines));
  }
  scope_.reset();
  scalars_.reset();
  variables_.clear();
  traits_.clear();
}

}  // namespace lanesmith::emit::cce

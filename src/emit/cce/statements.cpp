#include "emit/cce/statements.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "ir/op_kind.h"
#include "ir/views.h"

namespace lanesmith::emit::cce {

void Statements::print(const ir::Region& region) {
  for (const ir::Op& op : ir::statementsOf(region)) {
    variables_.reach(op);
    statement(op);
  }
}

void Statements::statement(const ir::Op& op) {
  if (ir::isFor(op)) return countedLoop(op);
  if (ir::isWhile(op)) return whileLoop(op);
  if (ir::isIf(op)) return branch(op);
  if (ir::isVectorScope(op)) return vectorScope(op);
  if (op.results.size() == 1 && forms_.of(op.results[0]) != nullptr) return;
  if (ir::isA(op.name, ir::OpKind::Unset)) {
    // To copy a scalar that was never set is undefined in C++, and any value will do.
    const ir::Type& type = function_.typeOf(op.results[0]);
    variables_.declareOwn(op.results[0],
                          type.is(ir::Type::Kind::Scalar) || type.is(ir::Type::Kind::Pointer) ? "{}" : "");
    return;
  }
  variables_.inheritSubject(op);
  const bool accessesScalar = ir::isA(op.name, ir::OpKind::ScalarAccess);
  const bool computes = ir::isA(op.name, ir::Dialect::Arith, ir::Dialect::Builtin, ir::OpKind::RegisterCast,
                                ir::OpKind::PointerArithmetic);
  if (!accessesScalar && !computes) return calls_.print(op);

  std::vector<Expression> operands;
  for (const ir::ValueId operand : op.operands)
    operands.push_back(ir::isA(op.name, ir::Dialect::Vpto) ? variables_.valueOf(operand)
                                                           : variables_.typed(operand));
  if (computes) return compute(op, operands);
  const bool isBare = !operands[0].text.starts_with('(') && operands[0].binding == Expression::Binding::Tight;
  const std::string element =
      fmt::format("{}[{}]", isBare ? operands[0].text : "(" + operands[0].text + ")", operands[1].text);
  if (op.results.empty()) return blocks_.line(fmt::format("{} = {};", element, operands[2].text));
  variables_.declare(op.results[0], element);
}

void Statements::compute(const ir::Op& op, std::span<const Expression> operands) {
  const ir::ValueId result = op.results[0];
  const std::optional<Expression> value = expressionOf(op, operands, function_.typeOf(result));
  if (!value) throw Error(op.location, fmt::format("this {} has no CCE form", op.name));
  const bool isAlias =
      ir::isA(op.name, ir::OpKind::Bitcast) || (operands.size() == 1 && value->text == operands[0].text &&
                                                value->binding == Expression::Binding::Tight);
  variables_.define(result, *value, operands.empty() || value->literal || isAlias);
}

/// The assignments are simultaneous, so each waits for those that read its variable.
void Statements::assign(std::span<const ir::ValueId> variables, std::span<const ir::ValueId> values) {
  std::vector<std::pair<Expression, std::string>> moves;
  for (size_t i = 0; i < variables.size(); ++i) {
    const Expression& variable = variables_.holderOf(variables[i]);
    std::string value = variables_.valueOf(values[i]).text;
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
      const std::string old = variables_.names().fresh(variable.text + "Old");
      blocks_.line(
          fmt::format("{} {} = {};", typeName(variable.type, function_.location), old, variable.text));
      for (auto& move : moves) move.second = replaceWords(move.second, {{variable.text, old}});
    }
    blocks_.line(fmt::format("{} = {};", ready->first.text, ready->second));
    moves.erase(ready);
  }
}

void Statements::body(const ir::Region& region, std::span<const ir::ValueId> variables) {
  print(region);
  if (!variables.empty()) assign(variables, region.ops.back().operands);
}

/// Opens the loop's block, and returns its head. The vector unit has only hardware loops, which count a
/// `uint16_t` up from 0.
std::string Statements::openLoop(const ir::Op& op, const std::string& counter) {
  const ir::ForOp loop(op);
  const auto hardwareLoop = [&](const std::string& trips) {
    return fmt::format("for (uint16_t {0} = 0; {0} < {1}; {2})", counter, trips, style_.increment(counter));
  };
  if (const analysis::Index* trips = forms_.tripsOf(loop.induction())) {
    variables_.scalars().nameCounter(loop.induction(), counter);
    blocks_.open();
    return hardwareLoop(variables_.scalars().trips(*trips));
  }
  const Expression lower = withSign(variables_.typed(loop.lower()), true);
  const Expression upper = withSign(variables_.typed(loop.upper()), true);
  const Expression step = withSign(variables_.typed(loop.step()), true);
  const std::string type = typeName(lower.type, op.location);
  if (!blocks_.inScope() || (upper.literal && lower.literal && step.literal)) {
    variables_.bind(loop.induction(), {counter, lower.type});
    blocks_.open();
    return fmt::format("for ({0} {1} = {2}; {1} < {3}; {1} += {4})", type, counter, lower.text,
                       upper.within(Expression::Binding::Sum), step.text);
  }

  const Expression one = integerLiteral(1, lower.type.element);
  Expression count = lower.literal == 0 ? upper : infix(upper, "-", lower);
  if (step.literal != 1) count = infix(infix(infix(count, "-", one), "/", step), "+", one);
  const std::string trips = variables_.names().fresh("trips");
  blocks_.line(fmt::format("const uint16_t {} = {} ? {} : 0;", trips, infix(upper, ">", lower).text,
                           count.within(Expression::Binding::Sum)));
  blocks_.open();
  Expression at = cast({counter, ir::Type::scalar(ir::Element::U16)}, lower.type, op.location);
  if (step.literal != 1) at = infix(at, "*", step);
  variables_.define(loop.induction(), lower.literal == 0 ? at : infix(lower, "+", at), false);
  return hardwareLoop(trips);
}

void Statements::countedLoop(const ir::Op& op) {
  const ir::ForOp loop(op);
  for (const ir::ForOp::Carried& each : loop.carried()) variables_.carryIn(each);
  blocks_.commentAbove(op.location);
  const std::string counter = variables_.names().counter(function_.values[loop.induction()].name);
  const std::string head = openLoop(op, counter);
  body(loop.body(), loop.arguments());
  blocks_.close(head);
  variables_.names().release(counter);
  for (const ir::ForOp::Carried& each : loop.carried()) variables_.carryOut(each);
}

void Statements::whileLoop(const ir::Op& loop) {
  const ir::Region& before = loop.regions[0];
  const ir::Region& after = loop.regions[1];
  for (size_t i = 0; i < loop.operands.size(); ++i)
    variables_.declareOwn(before.arguments[i], variables_.valueOf(loop.operands[i]).text);
  for (size_t i = 0; i < loop.results.size(); ++i) {
    variables_.declareOwn(loop.results[i], "");
    variables_.bind(after.arguments[i], variables_.holderOf(loop.results[i]));
  }
  blocks_.open();
  print(before);
  const std::span<const ir::ValueId> passed = before.ops.back().operands;
  assign(loop.results, passed.subspan(1));
  blocks_.line(
      fmt::format("if (!{}) break;", variables_.valueOf(passed[0]).within(Expression::Binding::Tight)));
  body(after, before.arguments);
  blocks_.close("while (true)");
}

void Statements::branch(const ir::Op& op) {
  for (const ir::ValueId result : op.results) variables_.declare(result);
  const std::string condition = variables_.valueOf(ir::IfOp(op).condition(), "condition").text;
  blocks_.open();
  body(ir::IfOp(op).thenRegion(), op.results);
  blocks_.close(fmt::format("if ({})", condition));
  if (ir::IfOp(op).elseRegion().ops.empty()) return;
  blocks_.open();
  body(ir::IfOp(op).elseRegion(), op.results);
  blocks_.close("else");
}

void Statements::vectorScope(const ir::Op& op) {
  for (const ir::ValueId result : op.results) variables_.declareOwn(result, "");
  if (blocks_.inScope()) return body(op.regions[0], op.results);
  blocks_.openScope();
  body(op.regions[0], op.results);
  opensVectorScopes_ ? blocks_.close("__VEC_SCOPE__") : blocks_.dissolve();
  variables_.leaveScope(opensVectorScopes_);
  calls_.leaveScope(opensVectorScopes_);
}

}  // namespace lanesmith::emit::cce

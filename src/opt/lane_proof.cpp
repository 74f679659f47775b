#include "opt/lane_proof.h"

#include <cmath>

#include <fmt/format.h>

#include "ir/builder.h"
#include "opt/codegen.h"

namespace lanesmith::opt {
namespace {

using ir::Type;
using Kind = LaneExpression::Kind;

LaneExpression call(const char* name, const char* option, std::vector<LaneExpression> arguments) {
  return {Kind::Call, name, option, 0, std::move(arguments)};
}

/// `value` where the conditions of `rule` hold, and zero elsewhere.
LaneExpression guarded(const LaneRule& rule, LaneExpression value) {
  const LaneExpression zero{.kind = Kind::Number};
  for (const LaneExpression& condition : rule.conditions) {
    const auto require = [&](const char* comparison, double bound) {
      const LaneExpression number{.kind = Kind::Number, .number = bound};
      value =
          call("vsel", "", {value, zero, call("vcmps", comparison, {condition.arguments.front(), number})});
    };
    require(condition.name == "positive" ? "gt" : "ne", 0);
    require("gt", -INFINITY);
    require("lt", INFINITY);
  }
  return value;
}

/// A kernel that loads each register of the rule through a pointer, and stores `side` through another.
ir::Function kernelOf(const isa::Isa& isa, const LaneRule& rule, const LaneExpression& side,
                      ir::Element element) {
  ir::Function function{.name = rule.name, .location = rule.where};
  const Type pointer = Type::pointer(element);
  const Type vector = Type::vreg(element);
  const Type offset = Type::scalar(ir::Element::Index);
  const std::vector<LaneExpression> variables = variablesOf(rule.pattern);
  Values& arguments = function.body.arguments;
  for (const LaneExpression& each : variables) {
    const bool isHole = each.kind == Kind::Hole;
    arguments.push_back(
        function.addValue(isHole ? scalarFor(element) : pointer, each.name.substr(isHole ? 1 : 0)));
  }
  arguments.push_back(function.addValue(pointer, "result"));
  ir::Builder(function, function.body, rule.where).vectorScope([](ir::Builder&) {});

  const analysis::OpTable ops(isa, function);
  const analysis::Evolution evolution(ops, function);
  LoopNest nest{&ops, {{.counter = Atom::counter(0, 0)}}, static_cast<ValueId>(function.values.size())};
  const bool built = Rewriter::run(nest, [&](Rewriter& rewriter, const Statement&) {
    LaneBindings bindings;
    for (size_t i = 0; i < variables.size(); ++i) {
      Operand& bound = bindings[variables[i].name] = arguments[i];
      if (analysis::hasIndex(function.typeOf(arguments[i]))) bound = evolution.of(arguments[i]);
      if (variables[i].kind == Kind::Register)
        bound = rewriter.add({"pto.vlds", {pointer, offset}, {vector}}, {bound, Index(0)})[0];
    }
    const ValueId all = rewriter.allLanes(ir::bytes(element));
    const ValueId value = build(rewriter, guarded(rule, side), element, bindings, all);
    return rewriter.add({"pto.vsts", {vector, pointer, offset, Type::mask(ir::bytes(element))}},
                        {value, evolution.of(arguments.back()), Index(0), all});
  });
  if (!built)
    throw Error(rule.where, fmt::format("the machine has no instructions for {} on {}", spelling(side),
                                        ir::spelling(element)));
  replaceScopes(function, {}, nest, Scalars::Index);
  return function;
}

}  // namespace

prove::Verdict proveLaneRule(const isa::Isa& isa, const LaneRule& rule, ir::Element element,
                             const Deadline& deadline) {
  prove::Options options;
  options.nansEqual = rule.needsNansEqual;
  options.deadline = deadline;
  return prove::verify(exec::Program(isa, kernelOf(isa, rule, rule.pattern, element)),
                       exec::Program(isa, kernelOf(isa, rule, rule.result, element)), options);
}

}  // namespace lanesmith::opt

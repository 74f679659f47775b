#include "rules/ave_names.h"

#include "ir/ascendnpu.h"

namespace lanesmith::rules {
namespace {

std::string aveNameOf(const ir::Function& function, const ir::Op& op) {
  std::vector<ir::Element> elements;
  bool isVector = false;
  for (const auto* values : {&op.operands, &op.results}) {
    for (const ir::ValueId value : *values) {
      const ir::Type& type = function.typeOf(value);
      if (type.is(ir::Type::Kind::Register)) elements.push_back(type.element);
      isVector |= type.is(ir::Type::Kind::Register) || type.is(ir::Type::Kind::Mask);
    }
  }
  if (auto name = ir::ascendnpu::aveName(op.name, op.attributes, elements)) return *name;
  return isVector && !ir::ascendnpu::hasInstruction(op.name, op.attributes, elements) ? "none" : "";
}

}  // namespace

std::vector<std::string> aveNames(const Rule& rule, const Instance& instance) {
  const ir::Function function = instantiate(rule.recipe, rule.key, rule.conditions.mask, instance);
  std::vector<std::string> names;
  auto op = function.body.ops.begin();
  for (const Step& step : rule.recipe.steps) {
    // An offset is a constant of its own, just before its op.
    if (step.offset) ++op;
    names.push_back(aveNameOf(function, *op++));
  }
  return names;
}

}  // namespace lanesmith::rules

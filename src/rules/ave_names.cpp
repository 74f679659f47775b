#include "rules/ave_names.h"

#include <algorithm>

#include "ir/ascendnpu.h"

namespace lanesmith::rules {
namespace {

std::vector<ir::Element> registerElementsOf(const isa::Form& form) {
  std::vector<ir::Element> elements;
  for (const auto* types : {&form.operands, &form.results}) {
    for (const ir::Type& type : *types) {
      if (isVector(type)) elements.push_back(type.element);
    }
  }
  return elements;
}

std::string aveNameOf(const isa::Form& form) {
  if (auto name = ir::ascendnpu::aveName(form.name, form.attributes, registerElementsOf(form))) return *name;
  const bool hasData =
      std::ranges::any_of(form.operands, ir::isData) || std::ranges::any_of(form.results, ir::isData);
  return hasData && !aveHas(form) ? "none" : "";
}

}  // namespace

bool aveHas(const isa::Form& form) {
  return ir::ascendnpu::hasInstruction(form.name, form.attributes, registerElementsOf(form));
}

std::vector<std::string> aveNames(const Rule& rule, const Instance& instance) {
  const ir::Function function = instantiate(rule.recipe, rule.key, rule.conditions.mask, instance);
  std::vector<std::string> names;
  auto op = function.body.ops.begin();
  for (const Step& step : rule.recipe.steps) {
    // An offset is a constant of its own, just before its op.
    if (step.offset) ++op;
    names.push_back(aveNameOf(isa::Form::of(function, *op++)));
  }
  return names;
}

}  // namespace lanesmith::rules

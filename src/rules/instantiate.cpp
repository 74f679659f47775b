#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "ir/builder.h"
#include "rules/recipe.h"

namespace lanesmith::rules {
namespace {

using Kind = ir::Type::Kind;

std::optional<ir::Type> typeOf(std::string_view text, const Instance& instance) {
  if (text == "align") return ir::Type{Kind::Align};
  if (text == "$from" || text == "$to") return ir::Type::scalar(text == "$to" ? instance.to : instance.from);
  const size_t open = text.find('<');
  if (open == std::string_view::npos || !text.ends_with('>')) {
    const auto scalar = ir::parseElement(text);
    return scalar ? std::optional(ir::Type::scalar(*scalar)) : std::nullopt;
  }
  const std::string_view kind = text.substr(0, open);
  const std::string_view inner = text.substr(open + 1, text.size() - open - 2);
  for (const int laneBytes : {1, 2, 4}) {
    if (kind == "mask" && inner == fmt::format("b{}", 8 * laneBytes)) return ir::Type::mask(laneBytes);
  }
  const auto element = inner == "$from" ? instance.from
                       : inner == "$to" ? instance.to
                                        : ir::parseElement(inner);
  if (element && kind == "vreg") return ir::Type::vreg(*element);
  if (element && kind == "ptr") return ir::Type::pointer(*element);
  return std::nullopt;
}

/// A mode that the instance lacks drops its attribute.
std::vector<ir::Attribute> attributesOf(const Step& step, const Instance& instance) {
  std::vector<ir::Attribute> attributes;
  for (const ir::Attribute& attribute : step.attributes) {
    const auto* text = std::get_if<std::string>(&attribute.value);
    if (text == nullptr || (*text != "$rnd" && *text != "$sat")) {
      attributes.push_back(attribute);
    } else if (const auto& mode = *text == "$rnd" ? instance.rounding : instance.saturation; !mode.empty()) {
      attributes.push_back({attribute.name, mode});
    }
  }
  return attributes;
}

class Instantiation {
 public:
  Instantiation(const Instance& instance, ir::Function& function)
      : instance_(instance), function_(function), builder_(function, function.body) {}

  void addParameter(const Output& parameter) {
    const ir::ValueId value = function_.addValue(resolve(parameter), parameter.name);
    function_.body.arguments.push_back(value);
    define(parameter.name, value);
  }

  void addStep(const Step& step) {
    location_ = step.location;
    builder_.locate(location_);
    std::vector<ir::ValueId> operands = lookUp(step.inputs);
    if (step.offset) {
      const auto pointer = std::ranges::find_if(
          operands, [&](ir::ValueId operand) { return function_.typeOf(operand).is(Kind::Pointer); });
      if (pointer == operands.end()) throw Error(location_, "an offset needs a pointer among the inputs");
      operands.insert(pointer + 1, builder_.constant(ir::Element::Index, *step.offset));
    }
    std::vector<ir::Type> types;
    for (const Output& output : step.outputs) types.push_back(resolve(output));
    const auto results = builder_.op(step.op, std::move(operands), types, attributesOf(step, instance_));
    for (size_t i = 0; i < results.size(); ++i) {
      function_.values[results[i]].name = step.outputs[i].name;
      define(step.outputs[i].name, results[i]);
    }
  }

  void addReturn(const std::vector<std::string>& results) {
    if (results.empty()) return;
    const std::vector<ir::ValueId> values = lookUp(results);
    for (const ir::ValueId value : values) function_.resultTypes.push_back(function_.typeOf(value));
    builder_.op("func.return", values, {});
  }

 private:
  [[nodiscard]] ir::Type resolve(const Output& output) const {
    if (const auto type = typeOf(output.type, instance_)) return *type;
    throw Error(location_, fmt::format("'{}' is not a type", output.type));
  }

  void define(const std::string& name, ir::ValueId value) {
    if (!values_.emplace(name, value).second)
      throw Error(location_, fmt::format("'{}' is defined twice", name));
  }

  [[nodiscard]] std::vector<ir::ValueId> lookUp(const std::vector<std::string>& names) const {
    std::vector<ir::ValueId> found;
    for (const std::string& name : names) {
      const auto entry = values_.find(name);
      if (entry == values_.end()) throw Error(location_, fmt::format("'{}' is not defined", name));
      found.push_back(entry->second);
    }
    return found;
  }

  const Instance& instance_;
  ir::Function& function_;
  ir::Builder builder_;
  std::map<std::string, ir::ValueId> values_;
  Location location_;
};

}  // namespace

ir::Function instantiate(const Recipe& recipe, const Key& key, Mask mask, const Instance& instance) {
  ir::Function function{.name = "recipe"};
  Instantiation instantiation(instance, function);
  for (const Output& parameter : parameters(key, mask)) instantiation.addParameter(parameter);
  for (const Step& step : recipe.steps) instantiation.addStep(step);
  instantiation.addReturn(recipe.results);
  return function;
}

std::pair<ir::Function, ir::Function> instantiateLaneWise(const Recipe& match, const Recipe& recipe,
                                                          const Key& key, const Instance& instance) {
  ir::Function logical = instantiate(match, key, Mask::Full, instance);
  const auto makeLogical = [&](ir::Type& type) {
    if (!ir::isData(type)) return;
    type.kind = ir::isMask(type) ? Kind::LogicalMask : Kind::LogicalVector;
    type.lanes = 2 * key.lanes;
    type.layout = parseHome("d(2)")->layout;
  };
  for (ir::ValueInfo& value : logical.values) makeLogical(value.type);
  std::ranges::for_each(logical.resultTypes, makeLogical);

  Key both = key;
  both.parameters.clear();
  std::set<std::string> shared;
  const auto second = [&](const std::string& name) { return shared.contains(name) ? name : name + ".odd"; };
  for (const Output& parameter : key.parameters) {
    both.parameters.push_back(parameter);
    if (parameter.type.starts_with("vreg<") || parameter.type.starts_with("mask<")) {
      both.parameters.push_back({second(parameter.name), parameter.type});
    } else {
      shared.insert(parameter.name);
    }
  }
  Recipe twice = recipe;
  for (Step step : recipe.steps) {
    for (std::string& input : step.inputs) input = second(input);
    for (Output& output : step.outputs) output.name = second(output.name);
    twice.steps.push_back(std::move(step));
  }
  for (const std::string& result : recipe.results) twice.results.push_back(second(result));
  return {std::move(logical), instantiate(twice, both, Mask::Full, instance)};
}

}  // namespace lanesmith::rules

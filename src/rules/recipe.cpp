#include "rules/recipe.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/builder.h"

namespace lanesmith::rules {
namespace {

using Kind = ir::Type::Kind;

std::string templateOf(ir::Element element, const Instance& instance) {
  if (element == instance.from) return "$from";
  return element == instance.to ? "$to" : std::string(ir::spelling(element));
}

std::string templateOf(const ir::Type& type, const Instance& instance) {
  switch (type.kind) {
    case Kind::Register: return fmt::format("vreg<{}>", templateOf(type.element, instance));
    case Kind::Pointer: return fmt::format("ptr<{}>", templateOf(type.element, instance));
    case Kind::Mask: return fmt::format("mask<b{}>", ir::bits(type.element));
    case Kind::Align: return "align";
    default: return std::string(ir::spelling(type.element));
  }
}

std::optional<ir::Type> typeOf(std::string_view text, const Instance& instance) {
  if (text == "align") return ir::Type{Kind::Align};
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

/// Hands out `v0`, `v1`, ... for registers, `m0`, ... for masks, `p0`, ... for pointers and `s0`, ... else.
class Namer {
 public:
  std::string fresh(std::string_view type) {
    const char letter =
        type.starts_with("vreg") || type.starts_with("mask") || type.starts_with("ptr") ? type.front() : 's';
    return fmt::format("{}{}", letter, counts_[letter]++);
  }

 private:
  std::map<char, int> counts_;
};

std::vector<ir::Attribute> templatesOf(const ir::Op& op, const Instance& instance) {
  ir::Op general{.attributes = op.attributes};
  if (op.name == "pto.vcvt") {
    if (op.text("rnd") == instance.rounding) general.set("rnd", "$rnd");
    if (op.text("sat") == instance.saturation) general.set("sat", "$sat");
  }
  std::ranges::sort(general.attributes, {}, &ir::Attribute::name);
  return general.attributes;
}

/// The position of the operand that `Step::offset` can stand for.
std::optional<size_t> findOffset(const ir::Function& function, const ir::Op& op,
                                 const std::map<ir::ValueId, const ir::Op*>& constants) {
  for (size_t i = 0; i + 1 < op.operands.size(); ++i) {
    if (!function.typeOf(op.operands[i]).is(Kind::Pointer)) continue;
    const ir::ValueId next = op.operands[i + 1];
    const bool folds = constants.contains(next) && function.typeOf(next).element == ir::Element::Index;
    return folds ? std::optional(i + 1) : std::nullopt;
  }
  return std::nullopt;
}

class Generalization {
 public:
  Generalization(const ir::Function& function, const Instance& instance,
                 const std::vector<Output>& parameters)
      : function_(function), instance_(instance) {
    for (size_t i = 0; i < parameters.size(); ++i) names_[function.body.arguments.at(i)] = parameters[i].name;
  }

  Recipe run() {
    for (const ir::Op& op : function_.body.ops) {
      if (op.name == "arith.constant") {
        constants_[op.results.front()] = &op;
      } else if (op.name == "func.return") {
        for (const ir::ValueId value : op.operands) recipe_.results.push_back(nameOf(value));
      } else {
        add(op);
      }
    }
    return std::move(recipe_);
  }

 private:
  /// A constant becomes a step only once something other than an offset needs it.
  std::string nameOf(ir::ValueId value) {
    if (!names_.contains(value)) add(*constants_.at(value));
    return names_.at(value);
  }

  void add(const ir::Op& op) {
    Step step{.op = op.name, .attributes = templatesOf(op, instance_)};
    const std::optional<size_t> offset = findOffset(function_, op, constants_);
    for (size_t i = 0; i < op.operands.size(); ++i) {
      if (i == offset) {
        step.offset = constants_.at(op.operands[i])->integer("value");
      } else {
        step.inputs.push_back(nameOf(op.operands[i]));
      }
    }
    for (const ir::ValueId result : op.results) {
      const std::string type = templateOf(function_.typeOf(result), instance_);
      names_[result] = namer_.fresh(type);
      step.outputs.push_back({names_[result], type});
    }
    recipe_.steps.push_back(std::move(step));
  }

  const ir::Function& function_;
  const Instance& instance_;
  std::map<ir::ValueId, std::string> names_;
  std::map<ir::ValueId, const ir::Op*> constants_;
  Namer namer_;
  Recipe recipe_;
};

}  // namespace

bool Step::operator==(const Step& other) const {
  return std::tie(op, inputs, outputs, offset, attributes) ==
         std::tie(other.op, other.inputs, other.outputs, other.offset, other.attributes);
}

std::vector<Output> parameters(const Key& key, Mask mask) {
  std::vector<Output> all;
  if (key.source.inMemory()) {
    all.push_back({"src", "ptr<$from>"});
  } else {
    const int registers = ir::registerCount(sourceType(key, key.instances.front()));
    for (int i = 0; i < registers; ++i) all.push_back({fmt::format("x{}", i), "vreg<$from>"});
  }
  if (key.result.inMemory()) all.push_back({"dst", "ptr<$to>"});
  if (mask == Mask::Prefix) all.push_back({"count", "i32"});
  return all;
}

ir::Function instantiate(const Recipe& recipe, const Key& key, Mask mask, const Instance& instance) {
  ir::Function function{.name = "recipe"};
  Instantiation instantiation(instance, function);
  for (const Output& parameter : parameters(key, mask)) instantiation.addParameter(parameter);
  for (const Step& step : recipe.steps) instantiation.addStep(step);
  instantiation.addReturn(recipe.results);
  return function;
}

Recipe generalize(const ir::Function& function, const Key& key, Mask mask, const Instance& instance) {
  return Generalization(function, instance, parameters(key, mask)).run();
}

Recipe repeat(const Recipe& unit, int unitLanes, int lanes) {
  const std::vector<bool> invariant = findInvariantSteps(unit);
  Recipe whole;
  Namer namer;
  std::map<std::string, std::string> names;
  for (int first = 0; first < lanes; first += unitLanes) {
    for (size_t i = 0; i < unit.steps.size(); ++i) {
      if (first > 0 && invariant[i]) continue;
      Step& step = whole.steps.emplace_back(unit.steps[i]);
      if (step.offset) *step.offset += first;
      for (std::string& input : step.inputs) {
        if (names.contains(input)) input = names[input];
      }
      for (Output& output : step.outputs) output.name = names[output.name] = namer.fresh(output.type);
    }
    if (names.contains("rest")) names["count"] = names["rest"];
  }
  return whole;
}

std::vector<bool> findInvariantSteps(const Recipe& recipe) {
  std::set<std::string> known;
  std::vector<bool> invariant;
  for (const Step& step : recipe.steps) {
    invariant.push_back(
        !step.outputs.empty() &&
        std::ranges::all_of(step.inputs, [&](const std::string& name) { return known.contains(name); }));
    if (!invariant.back()) continue;
    for (const Output& output : step.outputs) known.insert(output.name);
  }
  return invariant;
}

std::string spelling(const Step& step) {
  std::vector<std::string> outputs;
  for (const Output& output : step.outputs) outputs.push_back(output.name);
  std::string text = outputs.empty() ? "" : fmt::format("{} = ", fmt::join(outputs, ", "));
  text += step.op;
  if (!step.inputs.empty()) text += fmt::format(" {}", fmt::join(step.inputs, ", "));
  std::vector<std::string> details;
  if (step.offset) details.push_back(fmt::format("offset = {}", *step.offset));
  for (const ir::Attribute& attribute : step.attributes) {
    std::visit([&](const auto& value) { details.push_back(fmt::format("{} = {}", attribute.name, value)); },
               attribute.value);
  }
  if (!details.empty()) text += fmt::format(" {{{}}}", fmt::join(details, ", "));
  if (!step.outputs.empty()) text += " : " + step.outputs.front().type;
  return text;
}

}  // namespace lanesmith::rules

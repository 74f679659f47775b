#include "rules/recipe.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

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
  if (key.isGeneral()) return key.parameters;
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

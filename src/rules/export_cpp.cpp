#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/ave_names.h"
#include "rules/export.h"

namespace lanesmith::rules {
namespace {

using Items = std::vector<std::string>;

/// Octal escapes, unlike hex ones, cannot swallow the character after them. `?` could start a trigraph.
std::string literal(std::string_view text) {
  std::string escaped = "\"";
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    escaped += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<uint8_t>(c));
  }
  return escaped + '"';
}

Items literals(const Items& texts) {
  Items all;
  for (const std::string& text : texts) all.push_back(literal(text));
  return all;
}

std::string enumerator(std::string_view type, std::string_view spelling) {
  return fmt::format("{}::{}{}", type, static_cast<char>(spelling.front() - 'a' + 'A'), spelling.substr(1));
}

std::string initializer(const Conditions& c) {
  return fmt::format("{{{}, {}, {}, {}, {}, {}}}", enumerator("Mask", spelling(c.mask)), c.alignment,
                     c.overRead, c.disjoint, enumerator("Gaps", spelling(c.gapsIn)),
                     enumerator("Gaps", spelling(c.gapsOut)));
}

std::string initializer(const ir::Attribute& attribute) {
  if (const auto* text = std::get_if<std::string>(&attribute.value)) {
    return fmt::format("{{{}, true, {}, 0}}", literal(attribute.name), literal(*text));
  }
  return fmt::format("{{{}, false, {{}}, {}}}", literal(attribute.name), std::get<int64_t>(attribute.value));
}

/// Writes each distinct step and array once: most are shared by many rules.
class HeaderWriter {
 public:
  HeaderWriter(const Table& table, Dialect dialect) : dialect_(dialect) {
    if (!table.rules.empty()) {
      scenarios_.clear();
      for (const Price& price : table.rules.front().cost) scenarios_.push_back(price.scenario);
    }
    Items rules;
    for (const Rule& rule : table.rules) rules.push_back("\n  " + initializerOf(rule));
    rules_ = span("Rule", "kRules", rules);
  }

  [[nodiscard]] std::string fill(std::string_view pattern) const {
    const std::map<std::string_view, std::string> values{
        {"INPUTS", fmt::to_string(capacities_[0])},
        {"OUTPUTS", fmt::to_string(capacities_[1])},
        {"ATTRIBUTES", fmt::to_string(capacities_[2])},
        {"SCENARIOS", fmt::format("{}", fmt::join(literals(scenarios_), ", "))},
        {"DATA", data_},
        {"RULES", rules_}};
    std::string text;
    for (size_t open = pattern.find('@'); open != std::string_view::npos; open = pattern.find('@')) {
      const size_t close = pattern.find('@', open + 1);
      text.append(pattern.substr(0, open)).append(values.at(pattern.substr(open + 1, close - open - 1)));
      pattern.remove_prefix(close + 1);
    }
    return text.append(pattern);
  }

 private:
  std::string define(std::string_view type, std::string_view stem, std::string_view extent,
                     const std::string& value) {
    const auto [entry, isNew] =
        names_.emplace(fmt::format("{} {}", type, value), fmt::format("{}{}", stem, names_.size()));
    if (isNew) data_ += fmt::format("inline constexpr {} {}{} = {};\n", type, entry->second, extent, value);
    return "data::" + entry->second;
  }

  std::string span(std::string_view type, std::string_view stem, const Items& items) {
    if (items.empty()) return "{0, nullptr}";
    return fmt::format("{{{}, {}}}", items.size(),
                       define(type, stem, "[]", fmt::format("{{{}}}", fmt::join(items, ", "))));
  }

  static std::string list(const Items& items, size_t& capacity) {
    capacity = std::max(capacity, items.size());
    return fmt::format("{{{}, {{{}}}}}", items.size(), fmt::join(items, ", "));
  }

  /// A value's number and type.
  using Values = std::map<std::string, std::pair<size_t, std::string>>;

  static Items numbersOf(const Items& names, const Values& values) {
    Items numbers;
    for (const std::string& name : names) numbers.push_back(fmt::to_string(values.at(name).first));
    return numbers;
  }

  std::string addressOf(const Step& step, bool invariant, const Values& values) {
    Items outputs;
    for (const Output& output : step.outputs) outputs.push_back(literal(output.type));
    Items attributes;
    for (const ir::Attribute& attribute : step.attributes) attributes.push_back(initializer(attribute));
    const auto pointer = std::ranges::find_if(
        step.inputs, [&](const std::string& name) { return values.at(name).second.starts_with("ptr<"); });
    return '&' + define("Step", "kStep", "",
                        fmt::format("{{{}, {}, {}, {}, {}, {}, {}}}", literal(step.op),
                                    list(numbersOf(step.inputs, values), capacities_[0]),
                                    list(outputs, capacities_[1]), list(attributes, capacities_[2]),
                                    step.offset ? pointer - step.inputs.begin() : -1, step.offset.value_or(0),
                                    invariant));
  }

  std::string initializerOf(const Rule& rule, const Recipe& recipe) {
    // Finds undefined names and types, and says where.
    std::ignore = instantiate(recipe, rule.key, rule.conditions.mask, rule.key.instances.front());
    Values values;
    const auto number = [&](const std::vector<Output>& outputs) {
      for (const Output& output : outputs) values.emplace(output.name, std::pair(values.size(), output.type));
    };
    number(parameters(rule.key, rule.conditions.mask));
    const size_t parameterCount = values.size();
    const std::vector<bool> invariant = findInvariantSteps(recipe);
    Items steps;
    for (const Step& step : recipe.steps) {
      steps.push_back(addressOf(step, invariant[steps.size()], values));
      number(step.outputs);
    }
    const std::string stepSpan = span("const Step*", "kSteps", steps);
    return fmt::format("{{{}, {}, {}}}", parameterCount, stepSpan,
                       span("int", "kResults", numbersOf(recipe.results, values)));
  }

  [[nodiscard]] Items costsOf(const Rule& rule) const {
    Items costs;
    for (const std::string& scenario : scenarios_) {
      const auto price = std::ranges::find(rule.cost, scenario, &Price::scenario);
      // A rule that was priced under other timing has only its default cost for a scenario that it lacks.
      costs.push_back(fmt::format("{:#}", (price != rule.cost.end() ? *price : rule.cost.front()).cycles));
    }
    return costs;
  }

  std::string initializerOf(const Rule& rule) {
    Items instances;
    Items ave;
    for (const Instance& instance : rule.key.instances) {
      if (dialect_ == Dialect::Ave)
        ave.push_back(span("std::string_view", "kAveOps", literals(aveNames(rule, instance))));
      instances.push_back(fmt::format("{{{}, {}, {}, {}}}", literal(ir::spelling(instance.from)),
                                      literal(ir::spelling(instance.to)), literal(instance.rounding),
                                      literal(instance.saturation)));
    }
    // A braced list is evaluated in order, so the arrays are numbered alike by every compiler.
    const Items fields{literal(rule.name),
                       enumerator("Operation", spelling(rule.key.operation)),
                       fmt::to_string(rule.key.lanes),
                       literal(spelling(rule.key.source)),
                       literal(spelling(rule.key.result)),
                       span("Instance", "kInstances", instances),
                       initializer(rule.conditions),
                       initializerOf(rule, rule.match),
                       initializerOf(rule, rule.recipe),
                       span("double", "kCosts", costsOf(rule)),
                       literal(rule.optimality),
                       span("std::string_view", "kAssumptions", literals(rule.assumptions)),
                       literal(rule.specs),
                       span("Span<std::string_view>", "kAve", ave)};
    return fmt::format("{{{}}}", fmt::join(fields, ", "));
  }

  Dialect dialect_;
  Items scenarios_{"default"};
  std::array<size_t, 3> capacities_{1, 1, 1};  ///< Of a step's inputs, outputs and attributes.
  std::map<std::string, std::string> names_;
  std::string data_;
  std::string rules_;
};

}  // namespace

std::string exportCpp(const Table& table, Dialect dialect) {
  return HeaderWriter(table, dialect).fill(embedded::ruleTemplates().front().text);
}

}  // namespace lanesmith::rules

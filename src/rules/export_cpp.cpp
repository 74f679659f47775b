#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/ave_names.h"
#include "rules/compiled.h"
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

std::string initializer(std::string_view text) { return literal(text); }
std::string initializer(int number) { return fmt::to_string(number); }
std::string initializer(double number) { return fmt::format("{:#}", number); }

std::string initializer(const table::Instance& instance) {
  return fmt::format("{{{}, {}, {}, {}}}", literal(instance.from), literal(instance.to),
                     literal(instance.rounding), literal(instance.saturation));
}

std::string initializer(const table::Conditions& c) {
  const auto gaps = [](table::Gaps own) {
    return own == table::Gaps::Zero ? "Gaps::Zero" : "Gaps::Arbitrary";
  };
  return fmt::format("{{Mask::{}, {}, {}, {}, {}, {}}}", c.mask == table::Mask::Full ? "Full" : "Prefix",
                     c.alignment, c.overRead, c.disjoint, gaps(c.gapsIn), gaps(c.gapsOut));
}

std::string initializer(const table::Attribute& attribute) {
  return fmt::format("{{{}, {}, {}, {}}}", literal(attribute.name), attribute.isText, literal(attribute.text),
                     attribute.integer);
}

template <typename Range>
Items initializers(const Range& range) {
  Items all;
  for (const auto& item : range) all.push_back(initializer(item));
  return all;
}

template <typename T, size_t Capacity>
std::string initializer(const table::List<T, Capacity>& list) {
  return fmt::format("{{{}, {{{}}}}}", list.size, fmt::join(initializers(list), ", "));
}

/// One file below `src/`, after those that it includes.
std::string amalgamate(const std::string& name, std::set<std::string>& done) {
  constexpr std::string_view kInclude = "#include \"";
  if (!done.insert(name).second) return {};
  std::string included;
  std::string own;
  std::istringstream lines(fileNamed(embedded::ruleHeader(), name).text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kInclude)) {
      included += amalgamate(line.substr(kInclude.size(), line.size() - kInclude.size() - 1), done);
    } else if (line != "#pragma once") {
      own += line + '\n';
    }
  }
  return included + own + '\n';
}

/// Writes each distinct step and array once: most are shared by many rules.
class HeaderWriter {
 public:
  HeaderWriter(const CompiledTable& compiled, Dialect dialect) : compiled_(compiled), dialect_(dialect) {
    Items rules;
    for (const table::Rule& rule : compiled.rules())
      rules.push_back("\n  " + initializerOf(rule, compiled.source().rules[rules.size()]));
    rules_ = span("Rule", "kRules", rules);
  }

  [[nodiscard]] std::string fill(std::string_view pattern) const {
    std::set<std::string> done;
    const std::map<std::string_view, std::string> values{
        {"CODE", amalgamate("rules/header/rewrite.h", done)},
        {"SCENARIOS", fmt::format("{}", fmt::join(initializers(compiled_.scenarios()), ", "))},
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

  std::string initializerOf(const table::Recipe& recipe) {
    Items steps;
    for (const table::Step* step : recipe.steps) {
      steps.push_back('&' + define("Step", "kStep", "",
                                   fmt::format("{{{}, {}, {}, {}, {}, {}, {}}}", literal(step->op),
                                               initializer(step->inputs), initializer(step->outputs),
                                               initializer(step->attributes), step->pointer, step->offset,
                                               step->invariant)));
    }
    const std::string stepSpan = span("const Step*", "kSteps", steps);
    return fmt::format("{{{}, {}, {}}}", recipe.parameters, stepSpan,
                       span("int", "kNumbers", initializers(recipe.results)));
  }

  std::string initializerOf(const table::Rule& rule, const Rule& source) {
    constexpr std::array kOperations{"Cast", "Layout", "Load", "Store", "Rewrite", "LaneWise"};
    Items ave;
    for (const Instance& instance : source.key.instances) {
      if (dialect_ == Dialect::Ave)
        ave.push_back(span("std::string_view", "kAveOps", initializers(aveNames(source, instance))));
    }
    // A braced list is evaluated in order, so the arrays are numbered alike by every compiler.
    const Items fields{literal(rule.name),
                       fmt::format("Operation::{}", kOperations.at(static_cast<size_t>(rule.operation))),
                       fmt::to_string(rule.lanes),
                       literal(rule.source),
                       literal(rule.result),
                       span("Instance", "kInstances", initializers(rule.instances)),
                       initializer(rule.conditions),
                       initializerOf(rule.match),
                       initializerOf(rule.recipe),
                       span("double", "kCosts", initializers(rule.cost)),
                       literal(rule.optimality),
                       span("std::string_view", "kAssumptions", initializers(rule.assumptions)),
                       literal(rule.specs),
                       span("Span<std::string_view>", "kAve", ave),
                       span("std::string_view", "kTypes", initializers(rule.parameters)),
                       span("int", "kNumbers", initializers(rule.use)),
                       initializer(rule.gain)};
    return fmt::format("{{{}}}", fmt::join(fields, ", "));
  }

  const CompiledTable& compiled_;
  Dialect dialect_;
  std::map<std::string, std::string> names_;
  std::string data_;
  std::string rules_;
};

}  // namespace

std::string exportCpp(const Table& table, const cost::Timing& timing, Dialect dialect) {
  const CompiledTable compiled(table, timing);
  return HeaderWriter(compiled, dialect)
      .fill(fileNamed(embedded::ruleHeader(), "rules/header/rules.h.in").text);
}

}  // namespace lanesmith::rules

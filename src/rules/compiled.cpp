#include "rules/compiled.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "rules/header/beam_search.h"
#include "rules/price.h"

namespace lanesmith::rules {
namespace {

static_assert(cost::kUnitCount <= table::Use::kMostUnits);

template <typename T, size_t Capacity>
void append(table::List<T, Capacity>& list, const T& item, const Step& step) {
  if (list.size == Capacity) throw Error(step.location, "no instruction has so many values or attributes");
  list.items[list.size++] = item;
}

table::Attribute compileAttribute(const ir::Attribute& attribute) {
  if (const auto* text = std::get_if<std::string>(&attribute.value)) return {attribute.name, true, *text, 0};
  return {attribute.name, false, {}, std::get<int64_t>(attribute.value)};
}

table::Conditions compileConditions(const Conditions& c) {
  const auto gaps = [](Gaps own) { return own == Gaps::Zero ? table::Gaps::Zero : table::Gaps::Arbitrary; };
  return {c.mask == Mask::Prefix ? table::Mask::Prefix : table::Mask::Full,
          c.alignment,
          c.overRead,
          c.disjoint,
          gaps(c.gapsIn),
          gaps(c.gapsOut)};
}

/// The code that applies a rule trusts it to give the registers of its result's layout.
void requireResults(const Rule& rule) {
  if (rule.key.isGeneral()) return;
  const size_t wanted =
      rule.key.result.inMemory() ? 0 : ir::registerCount(resultType(rule.key, rule.key.instances.front()));
  if (rule.recipe.results.size() != wanted)
    throw Error(rule.location, fmt::format("rule '{}' must give {} registers", rule.name, wanted));
}

}  // namespace

CompiledTable::CompiledTable(Table source, const cost::Timing& timing) : source_(std::move(source)) {
  if (!source_.rules.empty()) scenarios_.clear();
  for (const Price& price : source_.rules.empty() ? Prices() : source_.rules.front().cost)
    scenarios_.push_back(price.scenario);
  for (const Rule& rule : source_.rules) rules_.push_back(compile(rule, timing));
}

table::Recipe CompiledTable::compile(const Recipe& recipe, const std::vector<Output>& parameters) {
  std::map<std::string_view, std::pair<int, std::string_view>> values;  // A value's number and type.
  const auto number = [&](const std::vector<Output>& outputs) {
    for (const Output& output : outputs)
      values.try_emplace(output.name, static_cast<int>(values.size()), output.type);
  };
  number(parameters);
  const std::vector<bool> invariant = findInvariantSteps(recipe);
  std::vector<const table::Step*> steps;
  for (const Step& step : recipe.steps) {
    table::Step& made = steps_.emplace_back(table::Step{.op = step.op,
                                                        .pointer = -1,
                                                        .offset = step.offset.value_or(0),
                                                        .invariant = invariant[steps.size()]});
    for (const std::string& input : step.inputs) {
      const auto [position, type] = values.at(input);
      if (step.offset && made.pointer < 0 && type.starts_with("ptr<"))
        made.pointer = static_cast<int>(made.inputs.size);
      append(made.inputs, position, step);
    }
    for (const Output& output : step.outputs) append(made.outputs, std::string_view(output.type), step);
    for (const ir::Attribute& attribute : step.attributes)
      append(made.attributes, compileAttribute(attribute), step);
    number(step.outputs);
    steps.push_back(&made);
  }
  std::vector<int> results;
  for (const std::string& result : recipe.results) results.push_back(values.at(result).first);
  return {static_cast<int>(parameters.size()), keep(std::move(steps)), keep(std::move(results))};
}

table::Rule CompiledTable::compile(const Rule& rule, const cost::Timing& timing) {
  const Key& key = rule.key;
  // These find undefined names and types, and say where.
  std::ignore = instantiate(rule.match, key, rule.conditions.mask, key.instances.front());
  const ir::Function function = instantiate(rule.recipe, key, rule.conditions.mask, key.instances.front());
  requireResults(rule);

  std::vector<table::Instance> instances;
  for (const Instance& instance : key.instances)
    instances.push_back(
        {ir::spelling(instance.from), ir::spelling(instance.to), instance.rounding, instance.saturation});
  std::vector<double> costs;
  for (const std::string& scenario : scenarios_) {
    const auto price = std::ranges::find(rule.cost, scenario, &Price::scenario);
    // A rule that was priced under other timing has only its default cost for a scenario that it lacks.
    costs.push_back((price != rule.cost.end() ? *price : rule.cost.front()).cycles);
  }
  const std::vector<Output> outputs = parameters(key, rule.conditions.mask);
  std::vector<std::string> texts{spelling(key.source), spelling(key.result)};
  for (const Output& parameter : outputs) texts.push_back(parameter.type);
  const table::Span<std::string> kept = keep(std::move(texts));
  std::vector<int> use;
  for (const int64_t ticks : useOf(timing.scenarios().front(), function))
    use.push_back(static_cast<int>(ticks));
  return {
      .name = rule.name,
      .operation = static_cast<table::Operation>(key.operation),
      .lanes = key.lanes,
      .source = kept[0],
      .result = kept[1],
      .instances = keep(std::move(instances)),
      .conditions = compileConditions(rule.conditions),
      .match = compile(rule.match, outputs),
      .recipe = compile(rule.recipe, outputs),
      .cost = keep(std::move(costs)),
      .optimality = rule.optimality,
      .assumptions = keep(std::vector<std::string_view>(rule.assumptions.begin(), rule.assumptions.end())),
      .specs = rule.specs,
      .parameters = keep(std::vector<std::string_view>(kept.begin() + 2, kept.end())),
      .use = keep(std::move(use)),
      .gain = rule.matchCost.empty() ? 0 : rule.matchCost.front().cycles - rule.cost.front().cycles};
}

}  // namespace lanesmith::rules

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/assumptions.h"
#include "rules/json_text.h"
#include "rules/table.h"

namespace lanesmith::rules {
namespace {

std::string print(const InstanceGroup& group) {
  if (group.from == group.to) return quote(ir::spelling(group.from));
  Lines fields{field("from", quote(ir::spelling(group.from))), field("to", quote(ir::spelling(group.to)))};
  if (!group.roundings.empty()) fields.push_back(field("rounding", quote(group.roundings)));
  if (!group.saturations.empty()) fields.push_back(field("saturation", quote(group.saturations)));
  return inlineObject(fields);
}

std::string print(const std::vector<Output>& outputs) {
  Lines texts;
  for (const Output& output : outputs) texts.push_back(output.name + ": " + output.type);
  return quote(texts);
}

std::string print(const Key& key) {
  Lines types;
  for (const InstanceGroup& group : grouped(key.instances)) types.push_back(print(group));
  const bool converts = key.instances.front().from != key.instances.front().to;
  const std::string typesField = field("types", converts ? block("[]", types) : inlineArray(types));
  if (key.isGeneral()) {
    return inlineObject({field("operation", quote(spelling(key.operation))),
                         field("parameters", print(key.parameters)), typesField});
  }
  return inlineObject({field("operation", quote(spelling(key.operation))),
                       field("lanes", fmt::to_string(key.lanes)),
                       field("source", quote(spelling(key.source))),
                       field("result", quote(spelling(key.result))), typesField});
}

/// One that is irrelevant but set is printed too, so that it stays for `check` to find.
std::string print(const Key& key, const Conditions& conditions) {
  const Relevance relevant = relevanceOf(key);
  Lines fields;
  const auto add = [&](std::string_view name, bool isRelevant, auto Conditions::* member,
                       const std::string& text) {
    if (isRelevant || conditions.*member != Conditions{}.*member) fields.push_back(field(name, text));
  };
  add("mask", relevant.mask, &Conditions::mask, quote(spelling(conditions.mask)));
  add("alignment", relevant.alignment, &Conditions::alignment, fmt::to_string(conditions.alignment));
  add("over_read", relevant.overRead, &Conditions::overRead, fmt::to_string(conditions.overRead));
  add("disjoint", relevant.disjoint, &Conditions::disjoint, fmt::to_string(conditions.disjoint));
  add("gaps_in", relevant.gapsIn, &Conditions::gapsIn, quote(spelling(conditions.gapsIn)));
  add("gaps_out", relevant.gapsOut, &Conditions::gapsOut, quote(spelling(conditions.gapsOut)));
  return inlineObject(fields);
}

std::string print(const Step& step) {
  Lines fields{field("op", quote(step.op))};
  if (!step.inputs.empty()) fields.push_back(field("in", quote(step.inputs)));
  if (step.offset) fields.push_back(field("offset", fmt::to_string(*step.offset)));
  for (const auto& [name, value] : step.attributes) {
    const auto* text = std::get_if<std::string>(&value);
    fields.push_back(field(name, text != nullptr ? quote(*text) : fmt::to_string(std::get<int64_t>(value))));
  }
  if (!step.outputs.empty()) fields.push_back(field("out", print(step.outputs)));
  return inlineObject(fields);
}

std::string print(const Recipe& recipe) {
  Lines steps;
  for (const Step& step : recipe.steps) steps.push_back(print(step));
  return block("[]", steps);
}

std::string print(const Unsolved& unsolved) {
  return block("{}", {field("name", quote(unsolved.name)), field("key", print(unsolved.key)),
                      field("conditions", print(unsolved.key, unsolved.conditions)),
                      field("reason", quote(unsolved.reason))});
}

/// Each entry's text starts with its name, so sorting the texts gives one order for any order of entries.
std::string sortedBlock(Lines entries) {
  std::ranges::sort(entries);
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  return block("[]", entries);
}

}  // namespace

std::string printPrices(const Prices& prices) {
  Lines fields;
  for (const Price& price : prices) fields.push_back(field(price.scenario, fmt::to_string(price.cycles)));
  return inlineObject(fields);
}

std::string printRule(const Rule& rule) {
  const bool rewrites = rule.key.operation == Operation::Rewrite;
  Lines fields{field("name", quote(rule.name)), field("key", print(rule.key)),
               field("conditions", print(rule.key, rule.conditions))};
  if (rule.key.hasMatch()) fields.push_back(field("match", print(rule.match)));
  fields.push_back(field("instructions", print(rule.recipe)));
  if (!rule.recipe.results.empty()) fields.push_back(field("results", quote(rule.recipe.results)));
  if (rewrites) fields.push_back(field("match_cost", printPrices(rule.matchCost)));
  fields.push_back(field("cost", printPrices(rule.cost)));
  fields.push_back(field("optimality", quote(rule.optimality)));
  fields.push_back(field("assumptions", quote(rule.assumptions)));
  fields.push_back(field("specs", quote(rule.specs)));
  return block("{}", fields);
}

std::string printTable(const Table& table) {
  const auto isNew = [](const Key& key) { return key.hasMatch() && !key.source.inMemory(); };
  const auto hasIds = [](const Rule& rule) { return std::ranges::any_of(rule.assumptions, hasId); };
  const bool needsNew = std::ranges::any_of(table.rules, isNew, &Rule::key) ||
                        std::ranges::any_of(table.rules, hasIds) ||
                        std::ranges::any_of(table.unsolved, isNew, &Unsolved::key);
  Lines fields{field("version", fmt::to_string(needsNew ? kTableVersion : kFirstTableVersion))};
  if (table.shards) {
    fields.push_back(field(
        "shards", inlineObject({field("count", fmt::to_string(table.shards->count)),
                                field("held", fmt::format("[{}]", fmt::join(table.shards->held, ", ")))})));
  }
  Lines rules;
  for (const Rule& rule : table.rules) rules.push_back(printRule(rule));
  Lines unsolved;
  for (const Unsolved& entry : table.unsolved) unsolved.push_back(print(entry));
  fields.push_back(field("rules", sortedBlock(std::move(rules))));
  fields.push_back(field("unsolved", sortedBlock(std::move(unsolved))));
  return block("{}", fields) + '\n';
}

}  // namespace lanesmith::rules

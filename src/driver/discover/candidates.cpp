#include "driver/discover/candidates.h"

#include <algorithm>

#include <fmt/format.h>

#include "rules/json_text.h"
#include "rules/price.h"

namespace lanesmith::driver {
namespace {

using rules::Conditions;
using rules::field;
using rules::Instance;
using rules::Key;
using rules::quote;

search::Place placeOf(const rules::Home& home, const Conditions& conditions, rules::Gaps gaps) {
  if (home.layout) return search::Registers{*home.layout, gaps == rules::Gaps::Zero};
  return search::Stream{.alignment = conditions.alignment, .overread = conditions.overRead};
}

search::Problem stateForSearch(const Key& key, const Conditions& conditions, const Instance& instance) {
  search::Problem problem{.prefix = conditions.mask == rules::Mask::Prefix};
  search::NodeId node =
      problem.read({instance.from, key.lanes, placeOf(key.source, conditions, conditions.gapsIn)});
  if (instance.from != instance.to) {
    search::Apply convert{"pto.vcvt", {node}};
    if (!instance.rounding.empty()) convert.attributes.push_back({"rnd", instance.rounding});
    if (!instance.saturation.empty()) convert.attributes.push_back({"sat", instance.saturation});
    node = problem.apply(instance.to, key.lanes, std::move(convert));
  }
  problem.write(node, placeOf(key.result, conditions, conditions.gapsOut));
  return problem;
}

ir::Function functionOf(const search::Lowering& lowering, const Key& key, rules::Mask mask,
                        const Instance& instance) {
  ir::Function function = rules::instantiate({}, key, mask, instance);
  std::vector<ir::ValueId> arguments = function.body.arguments;
  const auto takeLast = [&] {
    const ir::ValueId last = arguments.back();
    arguments.pop_back();
    return last;
  };
  search::PortBinding input;
  search::PortBinding output;
  if (mask == rules::Mask::Prefix) output.remaining = takeLast();
  if (key.result.inMemory()) output.pointer = takeLast();
  if (key.source.inMemory()) input.pointer = takeLast();
  input.registers = arguments;

  ir::Builder builder(function, function.body);
  const auto results = search::instantiate(lowering, {{input}, {output}}, builder);
  if (!key.result.inMemory()) builder.op("func.return", results.front(), {});
  return function;
}

rules::Lines describeSearch(const search::Result& result) {
  rules::Lines points;
  for (const search::Lowering& lowering : result.front) {
    points.push_back(rules::inlineObject({field("cycles", fmt::to_string(lowering.cycles())),
                                          field("instructions", fmt::to_string(lowering.instructions)),
                                          field("stores", fmt::to_string(lowering.stores)),
                                          field("ops", quote(search::summarize(lowering)))}));
  }
  return {
      field("bound", rules::inlineObject({field("cycles", fmt::to_string(result.bound.cycles())),
                                          field("instructions", fmt::to_string(result.bound.instructions))})),
      field("stop", quote(name(result.stop))), field("searched", quote(result.searched)),
      field("front", rules::inlineArray(points))};
}

std::vector<rules::Rule> bestFirst(std::vector<rules::Rule> left) {
  std::vector<rules::Rule> ranked;
  while (!left.empty()) {
    std::vector<rules::Prices> prices;
    for (const rules::Rule& rule : left) prices.push_back(rule.cost);
    const auto best = left.begin() + static_cast<ptrdiff_t>(rules::choosePrices(prices));
    ranked.push_back(std::move(*best));
    left.erase(best);
  }
  return ranked;
}

Candidates searchFor(const rules::Context& context, const search::Searcher& searcher, rules::Rule blank) {
  const Instance instance = blank.key.instances.front();
  const rules::Mask mask = blank.conditions.mask;
  const search::Result result =
      searcher.solve(stateForSearch(blank.key, blank.conditions, instance), {.deadline = context.deadline});
  if (result.stop == search::Stop::Deadline) throw OutOfTime();
  if (result.front.empty()) {
    return {.reason = fmt::format("the search found no lowering ({})", name(result.stop))};
  }
  const bool rewrites = blank.key.operation == rules::Operation::Rewrite;
  if (rewrites)
    blank.matchCost = rules::priceOf(context.timing, instantiate(blank.match, blank.key, mask, instance));

  std::vector<rules::Rule> found;
  for (const search::Lowering& lowering : result.front) {
    const ir::Function function = functionOf(lowering, blank.key, mask, instance);
    rules::Rule rule = blank;
    rule.recipe = rules::generalize(function, rule.key, mask, instance);
    rule.cost = rules::priceOf(context.timing, function);
    // What the search says of its first lowering holds of any other with the same port bound.
    const bool fastest = lowering.cycles() <= result.front.front().cycles();
    rule.optimality = name(fastest ? result.optimality : search::Optimality::BestFound);
    if (!rewrites || rule.cost.front().cycles < rule.matchCost.front().cycles)
      found.push_back(std::move(rule));
  }
  return {bestFirst(std::move(found)), "the search found nothing faster than the match",
          describeSearch(result)};
}

/// A general rule comes with its instructions.
Candidates priceGiven(const rules::Context& context, rules::Rule rule, const rules::Recipe& given) {
  const Instance instance = rule.key.instances.front();
  const auto priceOf = [&](const rules::Recipe& recipe) {
    return rules::priceOf(context.timing, instantiate(recipe, rule.key, rule.conditions.mask, instance));
  };
  rule.recipe = given;
  rule.cost = priceOf(given);
  rule.optimality = name(search::Optimality::BestFound);
  if (rule.key.operation == rules::Operation::Rewrite) {
    rule.matchCost = priceOf(rule.match);
    if (rule.cost.front().cycles >= rule.matchCost.front().cycles)
      return {.reason = "the instructions are no faster than the match"};
  }
  if (!carriesOver(context, rule, instance)) return {.reason = "the vendor does not list these instructions"};
  return {.rules = {std::move(rule)}};
}

}  // namespace

Candidates findCandidates(const rules::Context& context, const search::Searcher& searcher,
                          const rules::Problem& problem, const Conditions& conditions,
                          const Instance& instance) {
  rules::Rule blank{.key = problem.key,
                    .conditions = conditions,
                    .match = problem.match,
                    .specs = context.isa.hash(),
                    .location = problem.location};
  blank.key.instances = {instance};
  try {
    if (problem.key.isGeneral()) return priceGiven(context, std::move(blank), problem.given);
    return searchFor(context, searcher, std::move(blank));
  } catch (const Error& error) {
    return {.reason = error.message()};
  }
}

SearchClass searchClassOf(const Instance& instance) {
  const bool integers = instance.from != instance.to && isInteger(instance.from) && isInteger(instance.to);
  if (!integers || instance.saturation == "SAT") return SearchClass::Opaque;
  if (bytes(instance.to) < bytes(instance.from)) return SearchClass::Truncation;
  return isUnsigned(instance.from) ? SearchClass::ZeroExtension : SearchClass::SignExtension;
}

bool carriesOver(const rules::Context& context, const rules::Rule& rule, const Instance& instance) {
  const auto functionFor = [&](const rules::Recipe& recipe) {
    return instantiate(recipe, rule.key, rule.conditions.mask, instance);
  };
  const ir::Function function = functionFor(rule.recipe);
  try {
    for (const ir::Op& op : function.body.ops) {
      if (op.name != "func.return" && !context.isa.bind(function, op).traits().listed) return false;
    }
  } catch (const Error&) {
    return false;
  }
  return rules::priceOf(context.timing, function) == rule.cost &&
         (rule.matchCost.empty() ||
          rules::priceOf(context.timing, functionFor(rule.match)) == rule.matchCost);
}

}  // namespace lanesmith::driver

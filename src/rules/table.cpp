#include "rules/table.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "ir/op_kind.h"

namespace lanesmith::rules {
namespace {

void joinShards(std::optional<Shards>& joined, const Shards& shards) {
  if (!joined) joined = Shards{shards.count};
  if (joined->count != shards.count) {
    throw Error(fmt::format("cannot join a shard of {} with a shard of {}", joined->count, shards.count));
  }
  joined->held.insert(shards.held.begin(), shards.held.end());
}

/// The instructions of `recipe` and their wiring, without types and without what only changes a type.
std::string skeletonOf(const Recipe& recipe) {
  std::map<std::string, std::string> names;
  const auto nameOf = [&](const std::string& name) { return names.contains(name) ? names[name] : name; };
  std::string skeleton;
  int values = 0;
  for (Step step : recipe.steps) {
    for (std::string& input : step.inputs) input = nameOf(input);
    if (ir::isA(step.op, ir::OpKind::Bitcast) && step.inputs.size() == 1 && step.outputs.size() == 1) {
      names[step.outputs.front().name] = step.inputs.front();
      continue;
    }
    for (const Output& output : step.outputs) names[output.name] = fmt::to_string(values++);
    step.outputs.clear();
    skeleton += spelling(step) + '\n';
  }
  for (const std::string& result : recipe.results) skeleton += nameOf(result) + ' ';
  return skeleton;
}

}  // namespace

Table merge(const std::vector<Table>& tables) {
  Table merged;
  std::map<std::string, const Table*> holders;
  for (const Table& table : tables) {
    for (const Rule& rule : table.rules) {
      // A rule that one table holds twice stays twice: it is an overlap, and should be reported as one.
      const auto holder = holders.emplace(printRule(rule), &table).first;
      if (holder->second == &table) merged.rules.push_back(rule);
    }
    std::ranges::copy(table.unsolved, std::back_inserter(merged.unsolved));
    if (table.shards) joinShards(merged.shards, *table.shards);
  }
  if (merged.shards && std::ssize(merged.shards->held) == merged.shards->count) merged.shards.reset();
  std::ranges::sort(merged.rules, {}, &Rule::name);
  std::ranges::sort(merged.unsolved, {}, &Unsolved::name);
  return merged;
}

Census takeCensus(const Table& table) {
  Census census{table.rules.size()};
  std::set<std::string> skeletons;
  for (const Rule& rule : table.rules) {
    census.instances += rule.key.instances.size();
    skeletons.insert(skeletonOf(rule.recipe));
  }
  census.sequences = skeletons.size();
  return census;
}

}  // namespace lanesmith::rules

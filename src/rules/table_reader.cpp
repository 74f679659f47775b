#include <algorithm>
#include <set>

#include "rules/fields.h"
#include "rules/table.h"
#include "support/limits.h"

namespace lanesmith::rules {
namespace {

Key readKey(const JsonValue& node) {
  const JsonValue* parameters = node.find("parameters");
  Key key{readOperation(node.at("operation"))};
  if (parameters != nullptr) {
    node.allowOnly({"operation", "parameters", "types"});
  } else {
    node.allowOnly({"operation", "lanes", "source", "result", "types"});
    key = {key.operation, readLanes(node.at("lanes")), readHome(node.at("source")),
           readHome(node.at("result"))};
  }
  std::set<Instance> seen;
  for (const JsonValue* entry : oneOrMore(node.at("types"))) {
    for (const Instance& instance : readInstances(*entry)) {
      if (!seen.insert(instance).second) entry->fail(spelling(instance) + " is given twice");
      key.instances.push_back(instance);
    }
  }
  if (parameters != nullptr) key = generalKey(key.operation, key.instances, readParameters(*parameters));
  if (const auto contradiction = findContradiction(key)) node.fail(*contradiction);
  return key;
}

Conditions readConditions(const JsonValue& node) {
  node.allowOnly({"mask", "alignment", "over_read", "disjoint", "gaps_in", "gaps_out"});
  Conditions conditions;
  if (const JsonValue* field = node.find("mask")) conditions.mask = readMask(*field);
  if (const JsonValue* field = node.find("alignment")) conditions.alignment = readAlignment(*field);
  if (const JsonValue* field = node.find("over_read")) conditions.overRead = readOverRead(*field);
  if (const JsonValue* field = node.find("disjoint")) conditions.disjoint = field->boolean();
  if (const JsonValue* field = node.find("gaps_in")) conditions.gapsIn = readGaps(*field);
  if (const JsonValue* field = node.find("gaps_out")) conditions.gapsOut = readGaps(*field);
  return conditions;
}

Prices readPrices(const JsonValue& node) {
  Prices prices{{"default", node.at("default").number()}};
  for (const JsonValue& member : node.members()) {
    if (member.key() != "default") prices.push_back({member.key(), member.number()});
  }
  return prices;
}

Rule readRule(const JsonValue& node) {
  node.allowOnly({"name", "key", "conditions", "match", "instructions", "results", "match_cost", "cost",
                  "optimality", "assumptions", "specs"});
  Rule rule{.name = readName(node.at("name")),
            .key = readKey(node.at("key")),
            .conditions = readConditions(node.at("conditions")),
            .cost = readPrices(node.at("cost")),
            .optimality = readChoice(node.at("optimality"), {"meets-bound", "best-in-class", "best-found"}),
            .assumptions = node.at("assumptions").texts(),
            .specs = node.at("specs").text(),
            .location = node.where()};
  // Not in the braces above: GCC 12.2 destroys a nested aggregate twice if a later member throws.
  rule.recipe.steps = readSteps(node.at("instructions"));
  std::ranges::sort(rule.assumptions);
  if (const JsonValue* results = node.find("results")) rule.recipe.results = results->texts();
  if (rule.key.hasMatch()) rule.match = readMatch(node.at("match"), rule.key);
  if (rule.key.isGeneral() && rule.recipe.results.size() != rule.match.results.size())
    node.fail("the instructions must give as many results as the match");
  if (rule.key.operation == Operation::Rewrite) {
    rule.matchCost = readPrices(node.at("match_cost"));
  } else if ((!rule.key.hasMatch() && node.find("match") != nullptr) || node.find("match_cost") != nullptr) {
    node.fail("only a rewrite has a match");
  }
  return rule;
}

Unsolved readUnsolved(const JsonValue& node) {
  node.allowOnly({"name", "key", "conditions", "reason"});
  return {readName(node.at("name")), readKey(node.at("key")), readConditions(node.at("conditions")),
          node.at("reason").text()};
}

Shards readShards(const JsonValue& node) {
  node.allowOnly({"count", "held"});
  Shards shards{static_cast<int>(node.at("count").integer(1, limits::kShards))};
  for (const JsonValue& item : node.at("held").items()) {
    shards.held.insert(static_cast<int>(item.integer(0, shards.count - 1)));
  }
  return shards;
}

}  // namespace

Table parseTable(const NamedText& file) {
  const JsonValue root = JsonValue::parse(file);
  if (root.at("version").number() != kFirstTableVersion) root.requireVersion(kTableVersion);
  if (root.find("families") != nullptr)
    root.fail("this is a file of problems; `discover` makes a table of it");
  root.allowOnly({"version", "shards", "rules", "unsolved"});
  Table table;
  for (const JsonValue& item : root.at("rules").items()) table.rules.push_back(readRule(item));
  if (const JsonValue* unsolved = root.find("unsolved")) {
    for (const JsonValue& item : unsolved->items()) table.unsolved.push_back(readUnsolved(item));
  }
  if (const JsonValue* shards = root.find("shards")) table.shards = readShards(*shards);
  return table;
}

}  // namespace lanesmith::rules

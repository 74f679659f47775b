#include "rules/conflicts.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isa/form.h"
#include "rules/price.h"

namespace lanesmith::rules {
namespace {

/// The ops of a recipe with their types and attributes, sorted, less constants and wiring. Empty for a
/// malformed recipe, which its proof reports.
std::vector<std::string> formsOf(const Rule& rule, const Recipe& recipe, const Instance& instance) {
  std::vector<std::string> forms;
  try {
    const ir::Function function = instantiate(recipe, rule.key, rule.conditions.mask, instance);
    for (const ir::Op& op : function.body.ops) {
      if (!op.operands.empty()) forms.push_back(spelling(isa::Form::of(function, op)));
    }
  } catch (const Error&) {
    return {};
  }
  std::ranges::sort(forms);
  return forms;
}

std::string inQuotes(const Rule& rule) { return fmt::format("rule '{}'", rule.name); }

void findSharedNames(const Table& table, std::vector<Finding>& findings) {
  std::map<std::string_view, const Rule*> byName;
  for (const Rule& rule : table.rules) {
    const auto [entry, isNew] = byName.emplace(rule.name, &rule);
    if (isNew) continue;
    findings.push_back({rule.name, rule.location,
                        "overlaps another rule of that name, at " + entry->second->location.str()});
  }
}

bool overlap(const Rule& rule, const Rule& other, const Instance& instance) {
  if (!rule.key.hasMatch()) return shadows(rule, other) || shadows(other, rule);
  return formsOf(rule, rule.match, instance) == formsOf(other, other.match, instance);
}

void findOverlaps(const Table& table, std::vector<Finding>& findings) {
  std::map<std::pair<std::string, Instance>, std::vector<const Rule*>> byKey;
  for (const Rule& rule : table.rules) {
    const std::string shape = describeShape(rule.key);
    for (const Instance& instance : rule.key.instances) {
      std::vector<const Rule*>& earlier = byKey[{shape, instance}];
      const auto rival = std::ranges::find_if(earlier, [&](const Rule* other) {
        return other->name != rule.name && overlap(rule, *other, instance);
      });
      if (rival != earlier.end()) {
        findings.push_back({rule.name, rule.location,
                            fmt::format("overlaps {}: both are for the {}, {}", inQuotes(**rival), shape,
                                        spelling(instance))});
        break;
      }
      earlier.push_back(&rule);
    }
  }
}

/// Rewrites lead to one another where what one emits has every op that the other matches.
class RewriteGraph {
 public:
  explicit RewriteGraph(const Table& table) {
    for (const Rule& rule : table.rules) {
      if (rule.key.operation != Operation::Rewrite) continue;
      for (const Instance& instance : rule.key.instances) {
        nodes_.push_back({&rule, formsOf(rule, rule.match, instance), formsOf(rule, rule.recipe, instance)});
      }
    }
  }

  /// The rules along one cycle, the first one last again; empty if there is none.
  std::vector<const Rule*> findCycle() {
    for (Node& node : nodes_) {
      if (!reachesCycle(node)) continue;
      std::vector<const Rule*> cycle;
      for (auto at = std::ranges::find(path_, path_.back()); at != path_.end(); ++at)
        cycle.push_back((*at)->rule);
      return cycle;
    }
    return {};
  }

 private:
  struct Node {
    const Rule* rule;
    std::vector<std::string> matches;
    std::vector<std::string> emits;
    bool entered = false;
    bool left = false;
  };

  bool reachesCycle(Node& node) {
    if (node.left) return false;
    path_.push_back(&node);
    if (std::exchange(node.entered, true)) return true;
    for (Node& next : nodes_) {
      if (!next.matches.empty() && std::ranges::includes(node.emits, next.matches) && reachesCycle(next))
        return true;
    }
    node.left = true;
    path_.pop_back();
    return false;
  }

  std::vector<Node> nodes_;
  std::vector<const Node*> path_;
};

void findCycles(const Table& table, std::vector<Finding>& findings) {
  const std::vector<const Rule*> cycle = RewriteGraph(table).findCycle();
  if (cycle.empty()) return;
  std::vector<std::string_view> names;
  for (const Rule* rule : cycle) names.emplace_back(rule->name);
  findings.push_back({cycle.front()->name, cycle.front()->location,
                      fmt::format("is on a cycle of rewrites: {}", fmt::join(names, " -> "))});
}

std::string headline(const Finding& finding) {
  return fmt::format("rule '{}' {}", finding.rule, finding.message);
}

}  // namespace

std::string describe(const Finding& finding) {
  return diagnostic(finding.where, finding.undecided ? "warning" : "error", headline(finding));
}

bool shadows(const Rule& rule, const Rule& other) {
  return serves(rule.conditions, other.conditions) && !isCheaper(other, rule);
}

std::vector<Finding> findConflicts(const Table& table) {
  std::vector<Finding> findings;
  findSharedNames(table, findings);
  findOverlaps(table, findings);
  findCycles(table, findings);
  return findings;
}

void requireNoConflicts(const Table& table) {
  const std::vector<Finding> findings = findConflicts(table);
  if (!findings.empty()) throw Error(findings.front().where, headline(findings.front()));
}

}  // namespace lanesmith::rules

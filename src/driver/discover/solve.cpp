#include "driver/discover/solve.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "driver/discover/candidates.h"
#include "rules/conflicts.h"
#include "rules/json_text.h"
#include "rules/price.h"

namespace lanesmith::driver {
namespace {

using rules::Conditions;
using rules::Instance;
using rules::Rule;

/// A rule that is proved for one instance.
struct Found {
  Rule rule;
  rules::Lines front;
};

bool differOnlyInInstances(const Rule& a, const Rule& b) {
  return a.conditions == b.conditions && a.recipe == b.recipe && a.cost == b.cost &&
         a.matchCost == b.matchCost && a.optimality == b.optimality;
}

/// Only the headline: the details name lines of the problem file, which are no part of the problem.
std::string reasonOf(const rules::Proof& proof) {
  return "no lowering was proved: " + proof.reason.substr(0, proof.reason.find('\n'));
}

class Solver {
 public:
  Solver(const rules::Context& context, const search::Searcher& searcher, const rules::Problem& problem)
      : context_(context), searcher_(searcher), problem_(problem) {}

  Solution run() {
    for (const Instance& instance : problem_.key.instances) {
      for (Found& found : solveInstance(instance)) join(std::move(found));
    }
    nameRules();
    Solution solution{{.unsolved = std::move(unsolved_)}};
    for (Found& found : joined_) {
      found.front.insert(found.front.begin(), rules::field("rule", rules::quote(found.rule.name)));
      if (!problem_.key.isGeneral()) solution.fronts.push_back(rules::inlineObject(found.front));
      solution.table.rules.push_back(std::move(found.rule));
    }
    return solution;
  }

 private:
  /// A rule for an easy variant often turns out to serve harder ones, which then need no search.
  std::vector<Found> solveInstance(const Instance& instance) {
    std::vector<Found> kept;
    for (size_t variant = 0; variant < problem_.variants.size(); ++variant) {
      const auto servesIt = [&](const Found& other) {
        return serves(other.rule.conditions, problem_.variants[variant]);
      };
      if (std::ranges::any_of(kept, servesIt)) continue;
      if (std::optional<Found> found = solveVariant(instance, variant)) {
        std::erase_if(kept, [&](const Found& other) { return shadows(found->rule, other.rule); });
        kept.push_back(std::move(*found));
      }
    }
    return kept;
  }

  std::optional<Found> solveVariant(const Instance& instance, size_t variant) {
    std::vector<Found>& shared = winners_[{searchClassOf(instance), variant}];
    if (std::optional<Found> found = borrow(shared, instance, variant)) return found;
    const Candidates own =
        findCandidates(context_, searcher_, problem_, problem_.variants[variant], instance);
    std::string reason = own.reason;
    for (Rule rule : own.rules) {
      const rules::Proof proof = certify(rule, instance);
      if (proof.holds()) return shared.emplace_back(Found{std::move(rule), own.front});
      reason = reasonOf(proof);
    }
    // A class with more moves to choose from can run out of nodes where a plainer one did not.
    for (const auto& [searched, winners] : winners_) {
      if (std::optional<Found> found =
              searched.second == variant ? borrow(winners, instance, variant) : std::nullopt) {
        found->rule.optimality = name(search::Optimality::BestFound);
        return found;
      }
    }
    giveUp(instance, problem_.variants[variant], reason);
    return std::nullopt;
  }

  /// The first of `winners`, which were found for other instances, that holds for this one too.
  std::optional<Found> borrow(const std::vector<Found>& winners, const Instance& instance, size_t variant) {
    for (const Found& winner : winners) {
      if (!carriesOver(context_, winner.rule, instance)) continue;
      Found found = winner;
      found.rule.conditions = problem_.variants[variant];
      if (certify(found.rule, instance).holds()) return found;
    }
    return std::nullopt;
  }

  /// Makes `rule` one for `instance` alone, proves it, and gives it its tightest conditions and its
  /// assumptions.
  rules::Proof certify(Rule& rule, const Instance& instance) {
    rule.key.instances = {instance};
    const Conditions asked = rule.conditions;
    for (const Found& earlier : joined_) {
      if (earlier.rule.recipe != rule.recipe || !serves(earlier.rule.conditions, asked)) continue;
      rule.conditions = earlier.rule.conditions;
      if (rules::Proof proof = record(rule, instance);
          proof.holds() && differOnlyInInstances(rule, earlier.rule))
        return proof;
    }
    rule.conditions = asked;
    rules::Proof proof = record(rule, instance);
    if (!proof.holds()) return proof;
    rule.conditions = tighten(context_, rule, instance);
    return rule.conditions == asked ? proof : record(rule, instance);
  }

  rules::Proof record(Rule& rule, const Instance& instance) const {
    rules::Proof proof = proveInstance(context_, rule, instance);
    rule.assumptions = proof.assumptions;
    return proof;
  }

  void join(Found found) {
    const auto host = std::ranges::find_if(
        joined_, [&](const Found& other) { return differOnlyInInstances(found.rule, other.rule); });
    if (host == joined_.end()) {
      joined_.push_back(std::move(found));
      return;
    }
    host->rule.key.instances.push_back(found.rule.key.instances.front());
    rules::addAssumptions(host->rule.assumptions, found.rule.assumptions);
  }

  void giveUp(const Instance& instance, const Conditions& conditions, const std::string& reason) {
    auto entry = std::ranges::find_if(unsolved_, [&](const rules::Unsolved& other) {
      return other.conditions == conditions && other.reason == reason;
    });
    if (entry == unsolved_.end()) {
      entry = unsolved_.insert(entry, {nameUnder(conditions), problem_.key, conditions, reason});
      entry->key.instances.clear();
    }
    entry->key.instances.push_back(instance);
  }

  [[nodiscard]] std::string nameUnder(const Conditions& conditions) const {
    return fmt::format("{}{}{}", problem_.name, conditions.gapsIn == rules::Gaps::Zero ? ".zero-in" : "",
                       conditions.gapsOut == rules::Gaps::Zero ? ".zero-out" : "");
  }

  /// Where types or modes split a rule, all but the first piece are named after their first instance.
  void nameRules() {
    std::set<std::string> taken;
    for (Found& found : joined_) {
      Rule& rule = found.rule;
      // The order in which a table is read back, so that printing it again changes nothing.
      const std::vector<rules::InstanceGroup> groups = grouped(std::exchange(rule.key.instances, {}));
      for (const auto& group : groups)
        std::ranges::copy(expand(group), std::back_inserter(rule.key.instances));
      rule.name = nameUnder(rule.conditions);
      if (taken.insert(rule.name).second) continue;
      std::string instance = spelling(rule.key.instances.front());
      for (size_t at = instance.find("!pto."); at != std::string::npos; at = instance.find("!pto."))
        instance.erase(at, 5);
      std::ranges::replace(instance, ' ', '-');
      rule.name += '.' + instance;
    }
  }

  const rules::Context& context_;
  const search::Searcher& searcher_;
  const rules::Problem& problem_;
  std::map<std::pair<SearchClass, size_t>, std::vector<Found>>
      winners_;  ///< Of the searches, by class and variant.
  std::vector<Found> joined_;
  std::vector<rules::Unsolved> unsolved_;
};

}  // namespace

Solution solve(const rules::Context& context, const search::Searcher& searcher,
               const rules::Problem& problem) {
  return Solver(context, searcher, problem).run();
}

}  // namespace lanesmith::driver

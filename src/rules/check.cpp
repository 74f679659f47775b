#include "rules/check.h"

#include <algorithm>

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include "rules/assumptions.h"
#include "rules/price.h"

namespace lanesmith::rules {
namespace {

using Complaint = std::optional<std::string>;

Complaint checkPrices(const Context& context, const Rule& rule, const Recipe& recipe, const Prices& recorded,
                      std::string_view field) {
  for (const Instance& instance : rule.key.instances) {
    const Prices actual =
        priceOf(context.timing, instantiate(recipe, rule.key, rule.conditions.mask, instance));
    if (std::ranges::is_permutation(actual, recorded)) continue;
    return fmt::format("records the {} {}, but the timing gives {}", field, printPrices(recorded),
                       printPrices(actual));
  }
  return std::nullopt;
}

Complaint checkCosts(const Context& context, const Rule& rule) {
  if (Complaint complaint = checkPrices(context, rule, rule.recipe, rule.cost, "cost")) return complaint;
  if (rule.key.operation != Operation::Rewrite) return std::nullopt;
  if (Complaint complaint = checkPrices(context, rule, rule.match, rule.matchCost, "match_cost"))
    return complaint;
  if (rule.cost.front().cycles < rule.matchCost.front().cycles) return std::nullopt;
  return "is no faster than its match";
}

Complaint checkAssumptions(const Context& context, const Rule& rule, const std::vector<std::string>& actual) {
  // Other specs name and grade their facts in their own way.
  const bool comparesFacts = rule.specs == context.isa.hash();
  const auto firstMissing = [&](const std::vector<std::string>& lines,
                                const std::vector<std::string>& others) {
    return std::ranges::find_if(lines, [&](const std::string& line) {
      return (comparesFacts || !isFact(line)) &&
             std::ranges::count(others, identityOf(line), identityOf) == 0;
    });
  };
  if (const auto needed = firstMissing(actual, rule.assumptions); needed != actual.end())
    return fmt::format("does not record that its proof assumes: {}", *needed);
  if (const auto recorded = firstMissing(rule.assumptions, actual); recorded != rule.assumptions.end())
    return fmt::format("records an assumption that its proof does not make: {}", *recorded);
  return std::nullopt;
}

/// A needless condition would do no harm, but no `discover` wrote it.
Complaint checkConditions(const Context& context, const Rule& rule) {
  const Conditions tightest = tighten(context, rule, rule.key.instances.front());
  if (tightest == rule.conditions) return std::nullopt;
  return fmt::format("does not record the conditions that its proof gives: {}", describe(rule.key, tightest));
}

std::optional<Finding> checkRule(const Context& context, const Rule& rule) {
  std::vector<std::string> assumptions;
  std::optional<Finding> undecided;
  for (const Instance& instance : rule.key.instances) {
    const Proof proof = proveInstance(context, rule, instance);
    addAssumptions(assumptions, proof.assumptions);
    if (proof.holds()) continue;
    const bool fails = proof.status == Proof::Status::Fails;
    Finding finding{rule.name, rule.location,
                    fmt::format("{} for {}: {}", fails ? "does not hold" : "is not proved",
                                spelling(instance), proof.reason),
                    !fails};
    if (fails) return finding;
    if (!undecided) undecided = std::move(finding);
  }
  if (undecided) return undecided;
  Complaint complaint = checkConditions(context, rule);
  if (!complaint) complaint = checkAssumptions(context, rule, assumptions);
  if (complaint) return Finding{rule.name, rule.location, std::move(*complaint)};
  complaint = checkCosts(context, rule);
  if (!complaint) return std::nullopt;
  const bool stale = rule.specs != context.isa.hash() ||
                     !std::ranges::is_permutation(rule.cost, context.timing.scenarios(), {}, &Price::scenario,
                                                  &cost::Scenario::name);
  return Finding{.rule = rule.name, .where = rule.location, .message = std::move(*complaint), .stale = stale};
}

}  // namespace

std::vector<Finding> check(const Context& context, const Table& table) {
  std::vector<std::optional<Finding>> outcomes(table.rules.size());
  tbb::parallel_for(size_t{0}, table.rules.size(), [&](size_t i) {
    const Rule& rule = table.rules[i];
    try {
      outcomes[i] = checkRule(context, rule);
    } catch (const OutOfTime&) {
      outcomes[i] = Finding{rule.name, rule.location, "is not proved: out of time", true};
    }
  });
  std::vector<Finding> findings = findConflicts(table);
  for (std::optional<Finding>& outcome : outcomes) {
    if (outcome) findings.push_back(std::move(*outcome));
  }
  return findings;
}

}  // namespace lanesmith::rules

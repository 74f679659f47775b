#include "driver/scan/entry.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "cost/cost.h"
#include "driver/scan/findings.h"

namespace lanesmith::driver {
namespace {

using front::cce::Instance;

/// The share of the budget that the prediction may take, besides.
constexpr double kCostShare = 0.1;

ScanEntry predictedCycles(const ScanChecks& checks, const ir::Function& function) {
  try {
    const cost::Options options{.defaultOnly = true, .deadline = Deadline::after(kCostShare * checks.budget)};
    return cost::predict(checks.timing, exec::Program(checks.isa, function), options).cycles();
  } catch (const Error&) {
    return nullptr;
  } catch (const OutOfTime&) {
    return nullptr;
  }
}

prove::LintReport lintWithin(const isa::Isa& isa, const ir::Function& function,
                             const std::vector<std::string>& firstGuesses, const Deadline& deadline) {
  try {
    return prove::lint(isa, function, {.infer = true, .firstGuesses = firstGuesses, .deadline = deadline});
  } catch (const LimitExceeded& error) {
    return {.unchecked = error.message()};
  } catch (const OutOfTime& error) {
    return {.unchecked = error.what()};
  }
}

std::vector<std::string> argumentNamesOf(const ir::Function& function) {
  std::vector<std::string> names;
  for (const ir::ValueId argument : function.body.arguments) names.push_back(function.values[argument].name);
  return names;
}

}  // namespace

ScanEntry uncheckedEntry(const front::cce::VectorFunction& function, const std::string& status,
                         const std::string& reason) {
  ScanEntry entry{{"file", *function.site.location.file},
                  {"line", function.site.location.line},
                  {"name", function.site.name},
                  {"function", function.selector()},
                  {"status", status},
                  {"reason", reason},
                  {"instances", ScanEntry::array()},
                  {"guessed", std::ranges::any_of(function.instances, &Instance::isGuess)},
                  {"requires", ScanEntry::array()},
                  {"findings", ScanEntry::array()},
                  {"silenced", ScanEntry::array()},
                  {"before", nullptr},
                  {"after", nullptr}};
  for (const Instance& instance : function.instances) {
    const bool isNew = std::ranges::count(entry["instances"], ScanEntry(instance.arguments)) == 0;
    if (!instance.arguments.empty() && isNew) entry["instances"].push_back(instance.arguments);
  }
  return entry;
}

ScanEntry checkFunction(const ScanChecks& checks, const front::cce::VectorFunction& function) {
  ScanEntry entry = uncheckedEntry(function, "clean", "");
  const Deadline deadline = Deadline::after(checks.budget);
  FindingPlacer placer;
  std::vector<PlacedFinding> told;
  std::vector<std::string> required;
  std::string unchecked;
  bool hasError = false;
  // The entry lists what any instance requires, so each may start from what the one before it did.
  std::map<std::vector<std::string>, std::vector<std::string>> guesses;
  for (const Instance& instance : function.instances) {
    std::vector<std::string>& known = guesses[argumentNamesOf(instance.function)];
    const prove::LintReport report = lintWithin(checks.isa, instance.function, known, deadline);
    known = report.narrowing.required;
    if (unchecked.empty()) unchecked = report.unchecked;
    for (const std::string& fact : report.narrowing.required) {
      if (std::ranges::count(required, fact) == 0) required.push_back(fact);
    }
    for (prove::Finding finding : report.findings) {
      // The guess may have made a float of an index.
      if (instance.isGuess && finding.check == "scalar-float")
        finding.severity = prove::Finding::Severity::Warning;
      const PlacedFinding placed = placer.place(finding, instance.function);
      if (std::ranges::any_of(told, [&](const PlacedFinding& each) { return each.repeats(placed); }))
        continue;
      told.push_back(placed);
      ScanEntry json = placed.json();
      if (!instance.arguments.empty()) json["instance"] = instance.arguments;
      entry[placed.silenced.empty() ? "findings" : "silenced"].push_back(std::move(json));
      hasError |= placed.silenced.empty() && finding.severity == prove::Finding::Severity::Error;
    }
  }
  const bool isUnknown = !unchecked.empty() && !hasError;
  entry["status"] = isUnknown ? "unknown" : entry["findings"].empty() ? "clean" : "findings";
  entry["reason"] = isUnknown ? ScanEntry(unchecked) : nullptr;
  entry["requires"] = required;
  entry["before"] = predictedCycles(checks, function.instances.front().function);
  return entry;
}

}  // namespace lanesmith::driver

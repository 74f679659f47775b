#include "prove/check/goals.h"

namespace lanesmith::prove {
namespace {

constexpr auto kObligations = std::to_array<Obligation>({
    {"source faults", sourceFaultGoals},
    {"source races", sourceRaceGoals},
    {"target faults", targetFaultGoals},
    {"target races", targetRaceGoals},
    {"memory", memoryGoals},
    {"results", resultGoals},
    {"extents", extentGoals},
    {"blocks", blockGoals},
    {"registers", registerGoals},
    {"signals", signalGoals},
    {"completion", completionGoals},
});
constexpr size_t kOfSource = 2;
constexpr size_t kOfFaults = 4;

std::vector<Goal> faultGoals(Side side, const exec::Outcome& outcome) {
  std::vector<Goal> goals;
  for (const exec::Risk& risk : outcome.risks) {
    // For the source, leaving memory is no fault: it bounds the domain.
    if (side == Side::Source && risk.fault.kind == exec::Fault::Kind::OutOfRange) continue;
    goals.emplace_back(Goal::avoiding(side, risk.fault, risk.when)).risk = &risk;
  }
  if (outcome.fault) goals.push_back(Goal::avoiding(side, *outcome.fault, term::boolean(true)));
  return goals;
}

}  // namespace

Runs::Runs(Trial& given, exec::Outcome first) : trial(given), source(std::move(first)) {
  reliance.facts = source.facts;
  if (!source.fault && question().target != nullptr) {
    target.emplace(trial.run(Side::Target));
    reliance.facts.insert(target->facts.begin(), target->facts.end());
  }
  sourceRaces = trial.racesOf(Side::Source, source);
}

std::vector<Goal> sourceFaultGoals(Runs& runs) { return faultGoals(Side::Source, runs.source); }

std::vector<Goal> targetFaultGoals(Runs& runs) { return faultGoals(Side::Target, *runs.target); }

std::span<const Obligation> obligationsOf(const Runs& runs) {
  return std::span(kObligations)
      .first(!runs.target         ? kOfSource
             : runs.target->fault ? kOfFaults
                                  : kObligations.size());
}

}  // namespace lanesmith::prove

#include "prove/guess/edges.h"

#include <algorithm>

#include "prove/guess/atoms.h"

namespace lanesmith::prove {
namespace {

using term::Term;
using term::wide;

constexpr int64_t kMostWork = 1 << 27;

/// Whether the user's ranges, and no argument that was left open, lead the source where `outside` holds.
bool wasAskedFor(Trial& trial, Term outside) {
  const Question& question = trial.question();
  if (std::ranges::none_of(question.parameters, &Parameter::constrained)) return false;
  const std::set<size_t> involved = parametersIn(trial.symbols(), std::array{outside});
  const auto isGiven = [&](size_t index) { return question.parameters[index].constrained; };
  if (question.isBounded()) return true;
  if (!involved.empty()) return std::ranges::all_of(involved, isGiven);
  // The whole case is outside. The open arguments have no part in that if they may all be 0.
  const std::optional<Point> point = smallestPoint(trial, outside);
  for (size_t i = 0; point && i < point->size(); ++i) {
    if (!isGiven(i) && (*point)[i] != 0) return false;
  }
  return point.has_value();
}

}  // namespace

std::optional<Violation> leavingAt(const Question& question, const Point& point) {
  const Sample sample{point};
  const Replay run = replay(question, sample, {.mostWork = kMostWork});
  const std::optional<exec::Fault>& fault = run.leavesMemory;
  // An access outside memory may be misaligned too, and then the run stops at that.
  if (!fault)
    return run.violation && run.violation->fault && run.violation->side == Side::Source ? run.violation
                                                                                        : std::nullopt;
  return Violation{.sample = sample,
                   .kind = Goal::Kind::Fault,
                   .buffer = fault->buffer,
                   .offset = fault->offset,
                   .side = Side::Source,
                   .fault = fault};
}

void noteExclusion(Trial& trial, Term outside, bool isBefore, Report& report) {
  const Question& question = trial.question();
  const bool isAsked = wasAskedFor(trial, outside);
  const bool isFault = isAsked && (isBefore || (question.target == nullptr && question.isBounded()));
  const bool wantsExample =
      std::ranges::any_of(parametersIn(trial.symbols(), std::array{outside}),
                          [&](size_t index) { return question.parameters[index].constrained; });
  if (report.outside && !isFault && !wantsExample) return;
  const std::optional<Point> point = smallestPoint(trial, outside);
  if (!point) return;
  if (!report.outside) report.outside = point;
  if (isAsked || wantsExample) keepSmaller(report.excluded, point);
  std::optional<Violation> violation = isFault ? leavingAt(question, *point) : std::nullopt;
  if (!violation) return;
  const bool isPastEnd = violation->fault->kind == exec::Fault::Kind::OutOfRange && violation->offset >= 0;
  if (!isPastEnd || question.target == nullptr) report.violations.push_back(std::move(*violation));
}

void noteStrays(Trial& trial, const exec::Outcome& source, Report& report) {
  if (std::ranges::none_of(trial.question().parameters, &Parameter::constrained)) return;
  exec::Clusters clusters;
  for (const exec::Footprint& access : source.footprints) {
    if (!access.at.frame.isConstant() && !isFromData(access.at.frame)) clusters.add(access);
  }
  for (const exec::Cluster& cluster : clusters.all()) {
    const Term capacity = wide(exec::capacityOf(trial.question().function(), cluster.hull.at.buffer));
    for (const exec::Footprint* access : {cluster.members.front(), cluster.members.back()}) {
      const Term address = access->at.address();
      const int64_t last = access->length - 1;
      for (const auto& [outside, isBefore] :
           {std::pair(access->enabled(0) & slt(address, wide(0)), true),
            std::pair(access->enabled(0) & sle(capacity, address), false),
            std::pair(access->enabled(last) & sle(capacity, address + wide(last)), false)}) {
        if (!outside.is(0) && !isFromData(outside)) noteExclusion(trial, outside, isBefore, report);
      }
    }
  }
}

std::optional<Violation> indexedFault(const Question& question, const Point& point,
                                      const ReplayOptions& options) {
  Question alone = question;
  alone.target = nullptr;
  const auto isRace = [](const Goal& goal) { return goal.race.has_value(); };
  std::optional<Violation> race =
      replay(alone, {point}, {isRace, options.indexed, options.mostWork, true}).violation;
  if (race) return race;
  using enum Sample::Filler;
  for (const Sample::Filler filler : {Apart, Positions, WholeNumbers, Zeros}) {
    Replay run = replay(alone, {.integers = point, .filler = filler}, options);
    if (run.isInside) return std::nullopt;
    if (run.indexedRace) race = std::move(run.indexedRace);
  }
  return race;
}

}  // namespace lanesmith::prove

#include "prove/diagnose/callers.h"

#include <algorithm>

namespace lanesmith::prove {
namespace {

/// For one run, and for all. They are limits on work, so that the clock does not decide what is an error.
constexpr int64_t kRunWork = 1 << 21;
constexpr int64_t kAllWork = 1 << 25;
/// A register of 32-bit lanes, one of bytes, and a distance that keeps short rows apart.
constexpr std::array<int64_t, 3> kSizes{64, 256, 4096};

/// Points with likelier strides and offsets than `witness`, which is as small as it can be.
std::vector<Point> pointsNear(const Point& witness) {
  std::vector<Point> points;
  for (const int64_t size : kSizes) {
    for (size_t i = 0; i < witness.size(); ++i) points.emplace_back(witness)[i] = size;
    Point& filled = points.emplace_back(witness);
    std::ranges::replace(filled, 0, size);
  }
  for (size_t i = 0; i < witness.size(); ++i) {
    if (witness[i] > 0 && witness[i] < kSizes.back()) points.emplace_back(witness)[i] = witness[i] + 1;
  }
  // The zeros may hold a count as well as two strides.
  for (size_t i = 0; i < witness.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (witness[i] > 1 || witness[j] > 1) continue;
      Point& pair = points.emplace_back(witness);
      pair[i] = pair[j] = kSizes.front();
    }
  }
  return points;
}

}  // namespace

OtherArguments::OtherArguments(Question question, size_t stated) : question_(std::move(question)) {
  question_.assumptions.erase(question_.assumptions.begin() + static_cast<ptrdiff_t>(stated),
                              question_.assumptions.end());
  question_.options.deadline = {};
}

const std::optional<OtherArguments::Run>& OtherArguments::runOn(const Sample& sample) {
  const auto [known, isNew] = runs_.try_emplace(sample.integers);
  if (!isNew || work_ > kAllWork) return known->second;
  Trial trial(question_, sample);
  trial.mostWork = kRunWork;
  try {
    std::optional<exec::Outcome> source =
        trial.isEmpty() ? std::nullopt : std::optional(trial.run(Side::Source));
    if (source && !source->fault) {
      Runs runs(trial, std::move(*source));
      Run run{.allAccesses = std::ssize(runs.source.footprints)};
      for (const exec::Footprint& access : runs.source.footprints) ++run.accesses[access.op->location.str()];
      for (const Obligation& obligation : obligationsOf(runs)) {
        for (const Goal& goal : obligation.goals(runs)) {
          if (goal.fault && goal.expected != goal.actual) run.faults.insert(keyOf(*goal.fault));
        }
      }
      known->second = std::move(run);
    }
  } catch (const exec::Undecided&) {
    known->second.reset();
  } catch (const LimitExceeded&) {
    known->second.reset();
  }
  work_ += trial.work();
  return known->second;
}

bool OtherArguments::avoid(const Violation& violation) {
  const exec::Fault& fault = violation.fault.value();
  const std::optional<Run>& faulty = runOn(violation.sample);
  if (!faulty) return false;
  const auto countIn = [](const Run& run, const Location& where) {
    const auto found = run.accesses.find(where.str());
    return found == run.accesses.end() ? 0 : found->second;
  };
  return std::ranges::any_of(pointsNear(violation.sample.integers), [&](const Point& point) {
    Sample sample = violation.sample;
    sample.integers = point;
    const std::optional<Run>& run = runOn(sample);
    const auto keepsUp = [&](const Location& where) {
      return countIn(*run, where) >= countIn(*faulty, where);
    };
    return run && !run->faults.contains(keyOf(fault)) && run->allAccesses >= faulty->allAccesses &&
           keepsUp(fault.where) && keepsUp(fault.other.value_or(fault.where));
  });
}

}  // namespace lanesmith::prove

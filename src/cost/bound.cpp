#include "cost/bound.h"

#include <algorithm>
#include <limits>

#include "cost/front_end.h"

namespace lanesmith::cost {
namespace {

/// An amount of work, and the least time that passes before and after it.
struct Work {
  int64_t count = 0;
  int64_t leadIn = std::numeric_limits<int64_t>::max();
  int64_t leadOut = std::numeric_limits<int64_t>::max();

  void add(int64_t amount, int64_t before, int64_t after) {
    count += amount;
    leadIn = std::min(leadIn, before);
    leadOut = std::min(leadOut, after);
  }
  [[nodiscard]] int64_t cycles(int64_t perCycle) const {
    return count == 0 ? 0 : leadIn + ceilDiv(count, perCycle) + leadOut;
  }
};

class Resources {
 public:
  explicit Resources(const Model& model) : model_(model) {}

  /// `rate` is that of `entry`, with any conflicts.
  void add(size_t entry, const Rate& rate, const Work& work) {
    const Use use = model_.use(rate);
    for (size_t unit = 0; unit < kUnitCount; ++unit) {
      if (use[unit] == 0) continue;
      // A store takes its memory slot late.
      const bool writes = rate.unit == SubUnit::Store && static_cast<Unit>(unit) == Unit::Memory;
      const int64_t after =
          writes ? model_.rates[entry].latency - model_.machine.storeDelay - 1 : work.leadOut - rate.interval;
      units_[unit].add(work.count * use[unit], work.leadIn, after);
    }
    if (!model_.limitsInFlight(rate)) return;
    inFlight_.add(work.count * rate.latency, work.leadIn, work.leadOut - rate.latency);
    if (rate.unit == SubUnit::CrossLane)
      inFirstPipe_.add(work.count * rate.latency, work.leadIn, work.leadOut - rate.latency);
  }

  [[nodiscard]] Bound bound() const {
    const int64_t places = model_.machine.inFlight;
    Bound bound{.cycles = std::max(inFlight_.cycles(kPipes * places), inFirstPipe_.cycles(places))};
    for (size_t unit = 0; unit < kUnitCount; ++unit) {
      bound.use[unit] = units_[unit].count;
      bound.cycles = std::max(bound.cycles, units_[unit].cycles(kTicksPerCycle));
    }
    return bound;
  }

 private:
  const Model& model_;
  std::array<Work, kUnitCount> units_;
  Work inFlight_;
  Work inFirstPipe_;
};

/// By step: the first cycle in which it could start if no unit were ever busy.
std::vector<int64_t> earliestStarts(const Model& model, const Scope& scope) {
  std::vector<int64_t> earliest(scope.steps.size());
  FrontEnd frontEnd(model.machine);
  int64_t dispatch = model.machine.entry;
  int64_t lastLoad = 0;
  int64_t lastStore = 0;
  int64_t barrierEnd = 0;
  for (size_t i = 0; i < earliest.size(); ++i) {
    const Step& step = scope.steps[i];
    const Rate& rate = model.rates[step.entry];
    dispatch = std::max(dispatch, frontEnd.opensAt(step.before));
    frontEnd.dispatched(step.before, dispatch);
    if (rate.unit == SubUnit::Barrier) {
      earliest[i] = std::max(
          {dispatch, barrierEnd, step.awaitsLoads ? lastLoad : 0, step.awaitsStores ? lastStore : 0});
      barrierEnd = earliest[i] + rate.latency;
      continue;
    }
    int64_t start = dispatch + model.machine.dispatchToStart;
    for (const uint32_t input : scope.inputsOf(step))
      start =
          std::max(start, earliest[input] + model.forwarding(rateOf(model, scope.steps[input]), rate.unit));
    earliest[i] = start;
    if (rate.unit == SubUnit::Load) lastLoad = std::max(lastLoad, start);
    if (rate.unit == SubUnit::Store) lastStore = std::max(lastStore, start);
  }
  return earliest;
}

}  // namespace

Bound lowerBound(const Model& model, const Scope& scope) {
  const std::vector<int64_t> earliest = earliestStarts(model, scope);
  std::vector<int64_t> remaining(earliest.size());
  std::vector<Work> byEntry(model.rates.size());
  Resources resources(model);
  int64_t path = model.machine.entry;
  for (size_t i = earliest.size(); i-- > 0;) {
    const Step& step = scope.steps[i];
    const Rate rate = rateOf(model, step);
    if (rate.unit == SubUnit::Barrier) continue;
    const int64_t after = std::max<int64_t>(remaining[i], rate.latency);
    for (const uint32_t input : scope.inputsOf(step)) {
      const int gap = model.forwarding(rateOf(model, scope.steps[input]), rate.unit);
      remaining[input] = std::max(remaining[input], gap + after);
    }
    path = std::max(path, earliest[i] + after);
    if (step.passes == 1) {
      byEntry[step.entry].add(1, earliest[i], after);
    } else {
      resources.add(step.entry, rate, {1, earliest[i], after});
    }
  }
  for (size_t entry = 0; entry < byEntry.size(); ++entry) {
    if (byEntry[entry].count > 0) resources.add(entry, model.rates[entry], byEntry[entry]);
  }
  Bound bound = resources.bound();
  bound.cycles = std::max(bound.cycles, path) + model.machine.exit - hiddenEntry(model.machine, scope);
  return bound;
}

}  // namespace lanesmith::cost

#include "cost/bound.h"

#include <algorithm>
#include <limits>

namespace lanesmith::cost {
namespace {

/// Calls `visit` with each step that `index` reads and the gap that must lie between their starts.
template <typename Visit>
void forEachProducer(const Model& model, const Scope& scope, size_t index, const Visit& visit) {
  const Step& step = scope.steps[index];
  for (const uint32_t input : scope.inputsOf(step)) {
    const Rate& producer = model.rates[scope.steps[input].entry];
    // A barrier with nothing to wait for delays nothing.
    if (producer.unit != SubUnit::Barrier) visit(input, model.forwarding(producer, model.rates[step.entry]));
  }
}

}  // namespace

Bound lowerBound(const Model& model, const Scope& scope) {
  const size_t count = scope.steps.size();
  std::vector<int64_t> earliest(count, model.machine.entry + model.machine.dispatchToStart);
  for (size_t i = 0; i < count; ++i) {
    forEachProducer(model, scope, i, [&](uint32_t input, int gap) {
      earliest[i] = std::max(earliest[i], earliest[input] + gap);
    });
  }

  Bound bound{.cycles = model.machine.entry};
  Use leadIn;
  leadIn.fill(std::numeric_limits<int64_t>::max());
  Use leadOut = leadIn;
  std::vector<int64_t> remaining(count);
  for (size_t i = count; i-- > 0;) {
    const Rate rate = rateOf(model, scope.steps[i]);
    if (rate.unit == SubUnit::Barrier) continue;
    remaining[i] = std::max<int64_t>(remaining[i], rate.latency);
    forEachProducer(model, scope, i, [&](uint32_t input, int gap) {
      remaining[input] = std::max(remaining[input], gap + remaining[i]);
    });
    bound.cycles = std::max(bound.cycles, earliest[i] + remaining[i]);
    const Use use = model.use(rate);
    for (size_t unit = 0; unit < kUnitCount; ++unit) {
      if (use[unit] == 0) continue;
      bound.use[unit] += use[unit];
      leadIn[unit] = std::min(leadIn[unit], earliest[i]);
      leadOut[unit] = std::min(leadOut[unit], remaining[i] - rate.interval);
    }
  }
  for (size_t unit = 0; unit < kUnitCount; ++unit) {
    if (bound.use[unit] == 0) continue;
    bound.cycles = std::max(bound.cycles, leadIn[unit] + cyclesOf(bound.use[unit]) + leadOut[unit]);
  }
  bound.cycles += model.machine.exit;
  return bound;
}

}  // namespace lanesmith::cost

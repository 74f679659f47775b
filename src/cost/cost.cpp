#include "cost/cost.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cost/bound.h"
#include "cost/scalars.h"
#include "cost/schedule.h"
#include "ir/pressure.h"

namespace lanesmith::cost {
namespace {

Prediction predictUnder(const Model& model, const Trace& trace, const Deadline& deadline) {
  Prediction prediction;
  for (const Scope& scope : trace.scopes) {
    const Bound bound = lowerBound(model, scope);
    prediction.cycles += schedule(model, scope, deadline);
    prediction.lowerBound += bound.cycles;
    std::ranges::transform(prediction.use, bound.use, prediction.use.begin(), std::plus());
  }
  return prediction;
}

std::string findBottleneck(const Scenario& scenario, const Trace& trace, const Prediction& prediction) {
  if (trace.scopes.empty()) return "none";
  const auto busiest = std::ranges::max_element(prediction.use);
  const int64_t working = prediction.cycles - std::ssize(trace.scopes) * overheadOf(scenario);
  if (2 * cyclesOf(*busiest) < working) return "latency";
  return std::string(name(static_cast<Unit>(busiest - prediction.use.begin())));
}

void noteDoubts(const Model& model, const ir::Function& function, const std::set<size_t>& entries,
                std::vector<std::string>& notes) {
  std::vector<std::string_view> assumed;
  for (const size_t entry : entries) {
    if (model.patterns[entry].assumed) assumed.push_back(model.patterns[entry].name);
  }
  if (!assumed.empty()) notes.push_back(fmt::format("rests on assumed timing: {}", fmt::join(assumed, ", ")));
  const auto noteSpills = [&](ir::Type::Kind kind, int available, std::string_view what) {
    const int live = ir::peakPressure(function, kind).live;
    if (live <= available) return;
    notes.push_back(
        fmt::format("{} {} are live at once and there are {} registers for them; spills are not counted",
                    live, what, available));
  };
  noteSpills(ir::Type::Kind::Register, ir::kVectorRegisters, "vectors");
  noteSpills(ir::Type::Kind::Mask, ir::kAllocatableMaskRegisters, "masks");
}

}  // namespace

int64_t Cost::lowerBound() const {
  return std::ranges::min(scenarios, {}, &Prediction::lowerBound).lowerBound;
}

Cost predict(const Timing& timing, const exec::Program& program, const Options& options) {
  Cost cost;
  const Model& base = *timing.scenarios().front().model;
  const Trace trace =
      takeTrace(base, program, chooseScalars(program.function(), options, cost.notes), options.deadline);
  std::set<size_t> entries;
  for (const Scope& scope : trace.scopes) {
    cost.instructions += std::ssize(scope.steps);
    for (const Step& step : scope.steps) entries.insert(step.entry);
  }
  for (const Scenario& scenario : timing.scenarios()) {
    const Model& model = *scenario.model;
    const bool repeats =
        !cost.scenarios.empty() && model.machine == base.machine &&
        std::ranges::all_of(entries, [&](size_t entry) { return model.rates[entry] == base.rates[entry]; });
    Prediction prediction = repeats ? cost.scenarios.front() : predictUnder(model, trace, options.deadline);
    prediction.scenario = scenario.name;
    cost.scenarios.push_back(std::move(prediction));
    if (options.defaultOnly) break;
  }
  cost.bottleneck = findBottleneck(timing.scenarios().front(), trace, cost.scenarios.front());
  noteDoubts(base, program.function(), entries, cost.notes);
  return cost;
}

}  // namespace lanesmith::cost

#include "cost/cost.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cost/bound.h"
#include "cost/census.h"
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
  int64_t working = prediction.cycles;
  for (const Scope& scope : trace.scopes)
    working -= overheadOf(scenario) - hiddenEntry(scenario.model->machine, scope);
  if (2 * cyclesOf(*busiest) < working) return "latency";
  return std::string(name(static_cast<Unit>(busiest - prediction.use.begin())));
}

void noteDoubts(const Model& model, const ir::Function& function, const Trace& trace, const Census& census,
                std::vector<std::string>& notes) {
  for (const Loop& loop : trace.loops) {
    if (loop.obstacle.empty() || loop.iterations == 0) continue;
    notes.push_back(
        fmt::format("the loop at line {} is no hardware loop: {}", loop.op->location.line, loop.obstacle));
  }
  if (census.unknownIndices) notes.emplace_back("indices that come from the data are taken to be random");
  std::vector<std::string_view> assumed;
  for (size_t entry = 0; entry < census.entries.size(); ++entry) {
    if (census.entries[entry] != 0 && model.patterns[entry].assumed)
      assumed.push_back(model.patterns[entry].name);
  }
  if ((census.scalars || census.divides) && model.machine.scalarOp + model.machine.scalarDivide > 0)
    assumed.emplace_back("scalar ops in a loop");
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
  const std::vector<int64_t> scalars =
      chooseScalars(program.function(), withSizes(timing, program, options), cost.notes);
  const Trace trace = takeTrace(base, program, scalars, options.deadline);
  const Census census(base, trace);
  for (const Scope& scope : trace.scopes) cost.instructions += std::ssize(scope.steps);
  for (const Scenario& scenario : timing.scenarios()) {
    const Model& model = *scenario.model;
    const bool repeats = !cost.scenarios.empty() && census.agree(model, base);
    Prediction prediction = repeats ? cost.scenarios.front() : predictUnder(model, trace, options.deadline);
    prediction.scenario = scenario.name;
    cost.scenarios.push_back(std::move(prediction));
    if (options.defaultOnly) break;
  }
  cost.bottleneck = findBottleneck(timing.scenarios().front(), trace, cost.scenarios.front());
  noteDoubts(base, program.function(), trace, census, cost.notes);
  if (options.explain && !options.defaultOnly) cost.loops = explainLoops(base, trace, options.deadline);
  return cost;
}

}  // namespace lanesmith::cost

#include "cost/explanation.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cost/front_end.h"
#include "cost/schedule.h"
#include "ir/op_kind.h"

namespace lanesmith::cost {
namespace {

/// What the instructions of a loop take, with those of the loops inside it.
struct Totals {
  int64_t steps = 0;
  int64_t cycles = 0;
  Use use{};
  int64_t inFlight = 0;
  int64_t inFirstPipe = 0;
  int64_t dispatchSlots = 0;
  int64_t barriers = 0;
  bool innermost = true;
};

std::string nameOf(const Trace& trace, const Step& step) {
  return std::string(ir::mnemonicOf(trace.sites[step.site].op->name));
}

/// A step is charged with the cycles by which it starts later than every step before it.
std::vector<Totals> addUp(const Model& model, const Trace& trace, const Deadline& deadline) {
  const Machine& machine = model.machine;
  std::vector<Totals> totals(trace.loops.size());
  for (const Scope& scope : trace.scopes) {
    const std::vector<Times> times = timesOf(model, scope, deadline);
    FrontEnd frontEnd(machine);
    int64_t frontier = machine.entry;
    // How far a front end that never waits for the units has come, in dispatch slots.
    int64_t slot = int64_t{machine.entry} * machine.dispatchWidth;
    for (size_t i = 0; i < scope.steps.size(); ++i) {
      const Step& step = scope.steps[i];
      const Rate rate = rateOf(model, step);
      const Use use = model.use(rate);
      const int64_t own = std::max(slot, frontEnd.opensAt(step.before) * machine.dispatchWidth);
      frontEnd.dispatched(step.before, own / machine.dispatchWidth);
      for (int loop = trace.sites[step.site].loop; loop != kNoLoop; loop = trace.loops[loop].parent) {
        Totals& total = totals[loop];
        ++total.steps;
        total.innermost &= loop == trace.sites[step.site].loop;
        total.cycles += std::max<int64_t>(0, times[i].start - frontier);
        std::ranges::transform(total.use, use, total.use.begin(), std::plus());
        total.dispatchSlots += own + 1 - slot;
        if (model.limitsInFlight(rate)) {
          total.inFlight += rate.latency;
          if (rate.unit == SubUnit::CrossLane) total.inFirstPipe += rate.latency;
        }
        if (rate.unit == SubUnit::Barrier) total.barriers += rate.latency;
      }
      slot = own + 1;
      frontier = std::max(frontier, times[i].start);
    }
  }
  return totals;
}

struct Chain {
  int64_t cycles = 0;
  std::vector<uint32_t> steps;
};

/// The longest chain of dependences that ends in `last` and starts at `first`, or with `anyStart` also later.
/// It leaves out `last`, and is empty if there is none.
Chain longestChain(const Model& model, const Scope& scope, uint32_t first, uint32_t last, bool anyStart) {
  std::vector<int64_t> length(last - first + 1, anyStart ? 0 : -1);
  std::vector<uint32_t> previous(length.size(), UINT32_MAX);
  length[0] = 0;
  for (uint32_t step = first + 1; step <= last; ++step) {
    for (const uint32_t input : scope.inputsOf(scope.steps[step])) {
      if (input < first || length[input - first] < 0) continue;
      const int64_t through =
          length[input - first] +
          model.forwarding(rateOf(model, scope.steps[input]), model.rates[scope.steps[step].entry].unit);
      if (through <= length[step - first]) continue;
      length[step - first] = through;
      previous[step - first] = input;
    }
  }
  Chain chain{anyStart ? std::ranges::max(length) : std::max<int64_t>(0, length.back())};
  for (uint32_t step = previous.back(); step != UINT32_MAX; step = previous[step - first])
    chain.steps.push_back(step);
  std::ranges::reverse(chain.steps);
  return chain;
}

/// The longest chain from a step of the sample iteration to the same step of the next.
Chain longestRecurrence(const Model& model, const Scope& scope, const Loop::Sample& sample) {
  const uint32_t period = sample.end - sample.begin;
  Chain longest;
  if (sample.nextEnd - sample.end != period) return longest;
  std::vector<bool> tried(period);
  for (const Step& reader : std::span(scope.steps).subspan(sample.end, period)) {
    for (const uint32_t input : scope.inputsOf(reader)) {
      if (input < sample.begin || input >= sample.end || tried[input - sample.begin]) continue;
      tried[input - sample.begin] = true;
      Chain chain = longestChain(model, scope, input, input + period, false);
      if (chain.cycles > longest.cycles) longest = std::move(chain);
    }
  }
  // Each step of the next iteration stands for the same step of this one.
  for (uint32_t& step : longest.steps) step -= step >= sample.end ? period : 0;
  std::ranges::sort(longest.steps);
  return longest;
}

void findLimit(const Machine& machine, const Totals& total, int64_t chain, LoopCost& loop) {
  const auto consider = [&](std::string_view limit, int64_t amount, int64_t perCycle) {
    const double cycles = static_cast<double>(amount) / static_cast<double>(perCycle * loop.iterations);
    if (cycles <= loop.limitCycles) return;
    loop.limit = limit;
    loop.limitCycles = cycles;
  };
  for (size_t unit = 0; unit < kUnitCount; ++unit)
    consider(name(static_cast<Unit>(unit)), total.use[unit], kTicksPerCycle);
  consider("recurrence", loop.recurrenceCycles * loop.iterations, 1);
  consider("in-flight", total.inFlight, int64_t{kPipes} * machine.inFlight);
  consider("in-flight", total.inFirstPipe, machine.inFlight);
  consider("dispatch", total.dispatchSlots, machine.dispatchWidth);
  consider("barrier", total.barriers, 1);
  // Where no resource is nearly full, the window and the registers hold too few iterations to hide the
  // latencies.
  constexpr double kNearlyFull = 2.0 / 3;
  if (loop.limitCycles >= kNearlyFull * loop.perIteration()) return;
  if (total.barriers > 0) {
    loop.limit = "barrier";
    loop.limitCycles = static_cast<double>(total.barriers) / static_cast<double>(loop.iterations);
  } else if (static_cast<double>(chain) > loop.limitCycles) {
    loop.limit = "latency";
    loop.limitCycles = static_cast<double>(chain);
  }
}

std::vector<TimelineRow> timelineOf(const Model& model, const Trace& trace, const Loop::Sample& sample,
                                    const Deadline& deadline) {
  const Scope& scope = trace.scopes[sample.scope];
  const std::vector<Times> times = timesOf(model, scope, deadline);
  const Chain recurrence = longestRecurrence(model, scope, sample);
  const int64_t origin = times[sample.begin].dispatch;
  std::vector<TimelineRow> rows;
  for (uint32_t i = sample.begin; i < sample.end; ++i) {
    rows.push_back({trace.sites[scope.steps[i].site].op->location.line, nameOf(trace, scope.steps[i]),
                    times[i].dispatch - origin, times[i].start - origin, times[i].completion - origin,
                    std::ranges::binary_search(recurrence.steps, i)});
  }
  return rows;
}

}  // namespace

std::string LoopCost::describeLimit() const {
  if (limit == "recurrence")
    return fmt::format("a recurrence of {} cycles: {}", recurrenceCycles, fmt::join(recurrence, " > "));
  if (limit == "latency")
    return fmt::format("latency: a chain of {:.0f} cycles, and too little overlap", limitCycles);
  const std::string what = limit == "in-flight"  ? "the in-flight limit"
                           : limit == "dispatch" ? "dispatch and loop control"
                           : limit == "barrier"  ? "barriers"
                                                 : fmt::format("the {} unit", limit);
  return fmt::format("{}: {:.1f} cycles", what, limitCycles);
}

std::vector<LoopCost> explainLoops(const Model& model, const Trace& trace, const Deadline& deadline) {
  const std::vector<Totals> totals = addUp(model, trace, deadline);
  std::vector<LoopCost> loops;
  std::map<int64_t, std::pair<size_t, Loop::Sample>> innermost;  // by cycles
  for (size_t i = 0; i < totals.size(); ++i) {
    const Loop& loop = trace.loops[i];
    if (totals[i].steps == 0 || loop.iterations == 0) continue;
    LoopCost cost{.line = loop.op->location.line,
                  .iterations = loop.iterations,
                  .cycles = totals[i].cycles,
                  .obstacle = std::string(loop.obstacle)};
    for (int parent = loop.parent; parent != kNoLoop; parent = trace.loops[parent].parent)
      cost.depth += trace.loops[parent].iterations > 0 ? 1 : 0;
    int64_t chain = 0;
    if (loop.sample.end > loop.sample.begin) {
      const Scope& scope = trace.scopes[loop.sample.scope];
      const Chain recurrence = longestRecurrence(model, scope, loop.sample);
      cost.recurrenceCycles = recurrence.cycles;
      for (const uint32_t step : recurrence.steps)
        cost.recurrence.push_back(nameOf(trace, scope.steps[step]));
      chain = longestChain(model, scope, loop.sample.begin, loop.sample.end - 1, true).cycles;
      if (totals[i].innermost) innermost.try_emplace(cost.cycles, loops.size(), loop.sample);
    }
    findLimit(model.machine, totals[i], chain, cost);
    loops.push_back(std::move(cost));
  }
  if (!innermost.empty()) {
    const auto& [index, sample] = innermost.rbegin()->second;
    loops[index].timeline = timelineOf(model, trace, sample, deadline);
  }
  return loops;
}

}  // namespace lanesmith::cost

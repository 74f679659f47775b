#include "opt/schedule.h"

#include <algorithm>
#include <set>

#include "opt/copier.h"
#include "opt/rewriter.h"
#include "opt/simplify.h"

namespace lanesmith::opt {
namespace {

/// The first trips of `loop`, in which the masks that count down are still full.
Statement withoutTail(Rewriter& rewriter, Statement loop) {
  for (size_t at = loop.body.size(); at-- > 0;) {
    if (!loop.body[at].is(OpClass::TailMask)) continue;
    const Statement tail = loop.body[at];
    const std::optional<Index> step = tail.index(0).stride(*loop.counter);
    if (!step || !step->isConstant() || step->constant() >= 0) continue;
    const ir::Type& type = tail.info->form.results.front();
    const Index spare = tail.index(0).with(*loop.counter, 0) - analysis::lanesOfMask(type);
    loop.trips = minimum(loop.trips, quotient(maximum(spare - *step, 0), -step->constant()));
    const ValueId full = rewriter.allLanes(ir::bytes(type.element));
    loop.body.erase(loop.body.begin() + static_cast<ptrdiff_t>(at));
    forEachUse(loop, [&](ValueId& value) { value = value == tail.results.front() ? full : value; });
  }
  return loop;
}

/// Whether it has a masked tail, and a store whose mask comes from the data. The prover cannot show that
/// other trips of such a loop stay in memory, since only the data says how far the source reaches.
bool hasTailUnderData(const Statement& loop) {
  std::set<ValueId> fromData;
  bool hasTail = false;
  bool storesUnderData = false;
  for (const Statement& each : loop.body) {
    if (each.isLoop()) continue;
    hasTail |= each.is(OpClass::TailMask);
    bool isMasked = false;
    forEachUse(each, [&](ValueId value) { isMasked |= fromData.contains(value); });
    storesUnderData |= isMasked && each.info->traits().stores;
    const isa::Form& form = each.info->form;
    if (!isMasked && std::ranges::none_of(form.operands, ir::isVector)) continue;
    for (size_t i = 0; i < each.results.size(); ++i) {
      if (isMask(form.results[i])) fromData.insert(each.results[i]);
    }
  }
  return hasTail && storesUnderData;
}

void keepWithinRegisters(Statement& loop) {
  reorder(loop, std::vector<int>(loop.body.size()));
  for (Statement& inner : loop.body) {
    if (inner.isLoop()) keepWithinRegisters(inner);
  }
}

std::vector<int> stagesOf(const std::vector<int>& times, const std::vector<int>& cuts) {
  const int length = std::ranges::max(times) + 1;
  std::vector<int> stages;
  for (const int time : times)
    stages.push_back(
        static_cast<int>(std::ranges::upper_bound(cuts, time * kCutScale / length) - cuts.begin()));
  // An empty stage is none.
  std::vector<int> used = stages;
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (int& stage : stages) stage = static_cast<int>(std::ranges::lower_bound(used, stage) - used.begin());
  return stages;
}

Values appendScheduled(Rewriter& rewriter, const Statement& loop, const Schedule& schedule,
                       const Latency& latency) {
  if (hasTailUnderData(loop)) throw NoMatch{};
  LoopNest& nest = rewriter.nest();
  const Statement whole = withoutTail(rewriter, loop);
  Block alone{jammed(nest, whole, schedule.factor, quotient(whole.trips, schedule.factor))};
  if (schedule.factor > 1) numberValues(alone, Loads::Share);
  Statement& main = alone.front();
  const bool isStraight = depthOf(main.body) == 0 && !hasBarrier(main.body) && !main.body.empty();
  if (main.trips.range().high < 1 || (!isStraight && (schedule.byTime || !schedule.cuts.empty())))
    throw NoMatch{};
  if (schedule.byTime) {
    reorder(main, startTimes(main.body, latency));
  } else {
    keepWithinRegisters(main);
  }

  Block& block = rewriter.block();
  const Pipelined done = schedule.cuts.empty()
                             ? Pipelined{block.emplace_back(main).results, main.trips}
                             : pipeline(nest, main, stagesOf(startTimes(main.body, latency), schedule.cuts),
                                        schedule.stageOrder, block);
  return appendRemainder(nest, loop, done.trips * schedule.factor, done.results, block);
}

}  // namespace

bool applySchedules(LoopNest& nest, const Schedules& schedules, const Latency& latency) {
  if (schedules.empty()) return true;
  if (const auto straight = schedules.find(kNoLabel); straight != schedules.end()) {
    Statement all{.body = std::move(nest.body)};
    reorder(all, straight->second.byTime ? startTimes(all.body, latency) : latestTimes(all.body, latency));
    nest.body = std::move(all.body);
    return true;
  }
  int refused = 0;
  Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& loop) -> std::optional<Values> {
    const auto found = loop.isLoop() ? schedules.find(loop.label) : schedules.end();
    if (found == schedules.end()) return std::nullopt;
    ++refused;
    Values results = appendScheduled(rewriter, loop, found->second, latency);
    --refused;
    return results;
  });
  simplify(nest);
  return refused == 0;
}

}  // namespace lanesmith::opt

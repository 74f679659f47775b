#include "opt/tuner.h"

#include <algorithm>
#include <set>

#include <oneapi/tbb/parallel_for.h>

namespace lanesmith::opt {
namespace {

/// In instructions: the jammed body of a loop.
constexpr int kLargestBody = 256;
constexpr int kRefinements = 4;
/// In percent. A loop this close to its lower bound has nothing to gain from a pipeline.
constexpr int kNearBound = 2;

Schedule evenly(int factor, int stages, bool byTime = false) {
  Schedule schedule{factor, {}, byTime ? StageOrder::Interleaved : StageOrder::LastFirst, byTime};
  for (int stage = 1; stage < stages; ++stage) schedule.cuts.push_back(stage * kCutScale / stages);
  return schedule;
}

std::vector<Schedule> grid(Effort effort) {
  if (effort == Effort::Sample)
    return {evenly(2, 1), evenly(4, 1), evenly(8, 1), evenly(1, 4), evenly(2, 2), evenly(1, 8, true)};
  std::vector<Schedule> all;
  for (const int stages : {1, 2, 3, 4, 5, 6, 8, 12}) {
    for (const int factor : {1, 2, 3, 4, 6, 8}) {
      for (const bool byTime : {false, true}) {
        if (factor * stages <= 16) all.push_back(evenly(factor, stages, byTime));
      }
    }
  }
  return all;
}

std::vector<Schedule> neighbours(const Schedule& schedule, int reach) {
  std::vector<Schedule> all{schedule};
  all.back().byTime = !schedule.byTime;
  for (size_t i = 0; i < schedule.cuts.size(); ++i) {
    for (const int move : {-reach, reach}) {
      all.push_back(schedule);
      all.back().cuts[i] = std::clamp(schedule.cuts[i] + move, 1, kCutScale - 1);
      std::ranges::sort(all.back().cuts);
    }
  }
  for (const StageOrder order : {StageOrder::LastFirst, StageOrder::FirstFirst, StageOrder::Interleaved}) {
    if (!schedule.cuts.empty() && order != schedule.stageOrder) all.emplace_back(schedule).stageOrder = order;
  }
  return all;
}

std::vector<const Statement*> labelledLoops(const Statement& outermost) {
  std::vector<const Statement*> loops;
  const std::span all(&outermost, 1);
  forEachStatement(all, [&](const Statement& each) {
    if (each.isLoop() && each.label != kNoLabel) loops.push_back(&each);
  });
  return loops;
}

/// Tunes one outermost loop and those inside it. The other loops run no trips meanwhile.
class LoopTuner {
 public:
  LoopTuner(const Judge& judge, const LoopNest& nest, const Statement& outermost, Capabilities enabled)
      : judge_(judge), nest_(nest), enabled_(enabled), loops_(labelledLoops(outermost)) {}

  Schedules tune(Effort effort) && {
    if (loops_.empty()) return {};
    best_ = score({});
    for (const Statement* loop : loops_) {
      if (loop->trips.range().high < 2) continue;
      tryEach(*loop, grid(effort));
      for (int round = 0; effort == Effort::Full && round < kRefinements && chosen_.contains(loop->label);
           ++round)
        tryEach(*loop, neighbours(chosen_.at(loop->label), 2 - round % 2));
    }
    return std::move(chosen_);
  }

 private:
  void tryEach(const Statement& loop, std::vector<Schedule> schedules) {
    const bool isDone = best_ && best_->cycles * 100 <= best_->lowerBound * (100 + kNearBound);
    std::erase_if(schedules, [&](const Schedule& each) {
      const auto stages = static_cast<int>(each.cuts.size()) + 1;
      const int body = each.factor * sizeOf(loop.body);
      if (stages > 1 && (!enabled_[bit(Capability::Pipeline)] || isDone || depthOf(loop.body) > 0))
        return true;
      if (!enabled_[bit(Capability::Jam)] && (each.factor > 1 || stages == 1)) return true;
      return (each.factor > 1 && body > kLargestBody) || body * stages > judge_.sizes().growth ||
             loop.trips.range().high < each.factor * stages;
    });
    std::vector<Schedules> trials(schedules.size(), chosen_);
    std::vector<std::optional<Score>> scores(schedules.size());
    tbb::parallel_for(size_t{0}, schedules.size(), [&](size_t i) {
      trials[i][loop.label] = schedules[i];
      scores[i] = score(trials[i]);
    });
    for (size_t i = 0; i < scores.size(); ++i) {
      if (!scores[i] || (best_ && scores[i]->rank >= best_->rank)) continue;
      best_ = scores[i];
      chosen_ = trials[i];
    }
  }

  [[nodiscard]] std::optional<Score> score(const Schedules& schedules) const {
    std::optional<LoopNest> nest = scheduled(judge_, nest_, schedules);
    if (!nest || sizeOf(nest->body) > sizeOf(nest_.body) + judge_.sizes().growth) return std::nullopt;
    const auto isOwn = [&](const Statement* loop) {
      return std::ranges::count(loops_, loop->label, &Statement::label) > 0;
    };
    for (Statement& statement : nest->body) {
      const std::vector<const Statement*> loops = labelledLoops(statement);
      if (!loops.empty() && std::ranges::none_of(loops, isOwn)) statement.trips = 0;
    }
    return judge_.score(*nest);
  }

  const Judge& judge_;
  const LoopNest& nest_;
  Capabilities enabled_;
  std::vector<const Statement*> loops_;  ///< Each before those inside it.
  Schedules chosen_;
  std::optional<Score> best_;
};

/// For a nest with no loops.
Schedules bestOrder(const Judge& judge, const LoopNest& nest) {
  Schedules chosen;
  std::optional<Score> best = judge.score(nest);
  for (const bool byTime : {false, true}) {
    const Schedules trial{{kNoLabel, evenly(1, 1, byTime)}};
    const std::optional<Score> score = judge.score(scheduled(judge, nest, trial).value());
    if (!score || (best && score->rank >= best->rank)) continue;
    best = score;
    chosen = trial;
  }
  return chosen;
}

}  // namespace

std::optional<LoopNest> scheduled(const Judge& judge, LoopNest nest, const Schedules& schedules) {
  const bool applies =
      applySchedules(nest, schedules, [&](const OpInfo& info) { return judge.latency(info); });
  return applies ? std::optional(std::move(nest)) : std::nullopt;
}

std::optional<Tuned> tune(const Judge& judge, const LoopNest& nest, Capabilities enabled, Effort effort) {
  const bool isStraight = depthOf(nest.body) == 0 && enabled[bit(Capability::Jam)];
  Schedules schedules = isStraight ? bestOrder(judge, nest) : Schedules{};
  for (const Statement& statement : nest.body)
    schedules.merge(LoopTuner(judge, nest, statement, enabled).tune(effort));
  // Schedules that fit one by one may share invariants, which then hold their registers for longer.
  while (true) {
    std::optional<LoopNest> made = scheduled(judge, nest, schedules);
    if (const std::optional<Score> score = made ? judge.score(*made) : std::nullopt)
      return Tuned{schedules, std::move(*made), *score};
    if (schedules.empty()) return std::nullopt;
    schedules.erase(schedules.begin());
  }
}

}  // namespace lanesmith::opt

// Software pipelining with modulo variable expansion. Step `t` runs stage `s` of trip `t - s`.
#include <algorithm>
#include <numeric>
#include <set>

#include "opt/copier.h"
#include "opt/rewriter.h"
#include "opt/schedule.h"
#include "support/sort.h"

namespace lanesmith::opt {
namespace {

class Pipeliner {
 public:
  Pipeliner(LoopNest& nest, const Statement& loop, std::vector<int> stages, StageOrder order)
      : nest_(nest), loop_(loop), stages_(std::move(stages)) {
    for (size_t i = 0; i < loop.body.size(); ++i) {
      for (const ValueId result : loop.body[i].results) makers_[result] = i;
    }
    for (size_t slot = 0; slot < loop.nexts.size(); ++slot) {
      if (!makers_.contains(loop.nexts[slot]) || std::ranges::count(loop.nexts, loop.nexts[slot]) > 1)
        throw NoMatch{};
      nextOf_[loop.arguments[slot]] = loop.nexts[slot];
    }
    keepRecurrencesTogether();
    last_ = std::ranges::max(stages_);
    if (last_ == 0) throw NoMatch{};
    arrange(order);
    measureLifetimes();
  }

  Pipelined append(Block& block) {
    if (loop_.trips.isConstant()) {
      const int64_t steps = loop_.trips.constant() - last_;
      if (steps < 0) throw NoMatch{};
      return {appendAll(last_ + static_cast<int>(steps % unroll_), steps / unroll_, initialsOf(loop_), block),
              loop_.trips};
    }
    // It covers whole multiples of the kernel, in a loop of no trip or one.
    unroll_ = std::max(unroll_, last_);
    const Index rounds = quotient(loop_.trips, unroll_);
    Statement guard = newLoop(nest_, loop_, minimum(rounds, 1), initialsOf(loop_));
    guard.nexts = appendAll(unroll_, maximum(rounds - 1, 0), guard.arguments, guard.body);
    return {block.emplace_back(std::move(guard)).results, rounds * unroll_};
  }

 private:
  /// A value of the body in one trip.
  using Instance = std::pair<ValueId, int>;

  /// What a use of `value` in `trip` reads. A carried value is the next value of the trip before.
  [[nodiscard]] Instance instanceOf(ValueId value, int trip) const {
    const auto carried = nextOf_.find(value);
    return carried == nextOf_.end() ? Instance{value, trip} : Instance{carried->second, trip - 1};
  }

  void keepRecurrencesTogether() {
    for (std::vector<int> before; before != stages_;) {
      before = stages_;
      for (size_t i = 0; i < stages_.size(); ++i) {
        forEachUse(loop_.body[i], [&](ValueId value) {
          const auto maker = makers_.find(instanceOf(value, 0).first);
          if (maker != makers_.end()) stages_[i] = std::max(stages_[i], stages_[maker->second]);
        });
      }
    }
  }

  void arrange(StageOrder order) {
    constexpr int kScale = 1 << 16;
    std::vector<int> keys;
    std::map<int, int> seen;
    for (const int stage : stages_) {
      const auto share =
          static_cast<int>((2 * seen[stage]++ + 1) * int64_t{kScale} / std::ranges::count(stages_, stage));
      keys.push_back(order == StageOrder::Interleaved ? share
                     : order == StageOrder::LastFirst ? -stage
                                                      : stage);
    }
    sequence_.resize(stages_.size());
    std::iota(sequence_.begin(), sequence_.end(), 0);
    sortStably(sequence_, [&](size_t i) { return keys[i]; });
  }

  void measureLifetimes() {
    std::set<size_t> passed;
    for (const ValueId next : loop_.nexts) lastStages_[next] = stages_[makers_.at(next)] + 1;
    for (const size_t i : sequence_) {
      forEachUse(loop_.body[i], [&](ValueId used) {
        const auto [value, trip] = instanceOf(used, 0);
        const auto maker = makers_.find(value);
        if (maker == makers_.end()) return;
        const int stage = stages_[i] - trip;
        lastStages_[value] = std::max(lastStages_[value], stage);
        // So many of its instances are live at once.
        unroll_ =
            std::max(unroll_, stage - stages_[maker->second] + (passed.contains(maker->second) ? 1 : 0));
      });
      passed.insert(i);
    }
  }

  /// Appends one step, for the trips from 0 to before `end`. Trip 0 is trip `origin` of the loop.
  void appendStep(int step, int end, const Index& origin, Block& block) {
    for (const size_t i : sequence_) {
      const int trip = step - stages_[i];
      if (trip < 0 || trip >= end) continue;
      const Statement& statement = loop_.body[i];
      Copier copier(nest_);
      copier.bind(*loop_.counter, origin + trip);
      forEachUse(statement, [&](ValueId value) {
        if (makers_.contains(value) || nextOf_.contains(value))
          copier.bind(value, instances_.at(instanceOf(value, trip)));
      });
      block.push_back(copier.copy(statement));
      for (const ValueId result : statement.results) instances_[{result, trip}] = copier(result);
    }
  }

  Values appendAll(int prologue, const Index& rounds, const Values& initials, Block& block) {
    for (size_t slot = 0; slot < initials.size(); ++slot)
      instances_[{loop_.nexts[slot], -1}] = initials[slot];
    for (int step = 0; step < prologue; ++step) appendStep(step, prologue, 0, block);

    std::vector<Instance> live;
    Values entering;
    for (const auto& [value, lastStage] : lastStages_) {
      for (int trip = prologue - lastStage; trip < prologue - stages_[makers_.at(value)]; ++trip)
        entering.push_back(instances_.at(live.emplace_back(value, trip)));
    }
    Statement kernel = newLoop(nest_, loop_, rounds, entering);
    for (size_t i = 0; i < live.size(); ++i) instances_[live[i]] = kernel.arguments[i];
    for (int step = prologue; step < prologue + unroll_; ++step)
      appendStep(step, prologue + unroll_, Index(*kernel.counter) * unroll_, kernel.body);
    for (size_t i = 0; i < live.size(); ++i)
      kernel.nexts[i] = instances_.at({live[i].first, live[i].second + unroll_});
    for (size_t i = 0; i < live.size(); ++i) instances_[live[i]] = kernel.results[i];
    block.push_back(std::move(kernel));

    for (int step = prologue; step < prologue + last_; ++step)
      appendStep(step, prologue, rounds * unroll_, block);
    Values results;
    for (const ValueId next : loop_.nexts) results.push_back(instances_.at({next, prologue - 1}));
    return results;
  }

  LoopNest& nest_;
  const Statement& loop_;
  std::vector<int> stages_;  ///< By statement.
  int last_ = 0;
  std::vector<size_t> sequence_;  ///< The statements in the order of a step.
  std::map<ValueId, size_t> makers_;
  std::map<ValueId, ValueId> nextOf_;
  std::map<ValueId, int> lastStages_;  ///< The last stage of its own trip in which a value is needed.
  int unroll_ = 1;                     ///< Steps in one trip of the kernel.
  std::map<Instance, ValueId> instances_;
};

}  // namespace

Pipelined pipeline(LoopNest& nest, const Statement& loop, std::vector<int> stages, StageOrder order,
                   Block& block) {
  return Pipeliner(nest, loop, std::move(stages), order).append(block);
}

}  // namespace lanesmith::opt

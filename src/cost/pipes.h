// The two compute pipes. An instruction whose operands are ready joins a queue of one pipe, and then stays
// there.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "cost/trace.h"

namespace lanesmith::cost {

class Pipes {
 public:
  /// No latency reaches `horizon`, which is a power of two.
  Pipes(const Model& model, const Scope& scope, size_t horizon)
      : model_(model), machine_(model.machine), scope_(scope), completions_(horizon) {}

  [[nodiscard]] bool idle() const { return pipes_[0].waiting + pipes_[1].waiting == 0; }

  /// Call this first in every cycle.
  void retire(int64_t now) {
    const Completions done = std::exchange(completionsAt(now), {});
    for (int pipe = 0; pipe < kPipes; ++pipe) pipes_[pipe].inFlight -= done.count[pipe];
  }

  /// Each pipe takes the oldest of `ready` that it can. Returns how many left `ready`.
  int admit(std::vector<uint32_t>& ready, int64_t now) {
    std::array open{pipes_[0].waiting < machine_.pipeQueue, pipes_[1].waiting < machine_.pipeQueue};
    int admitted = 0;
    for (auto step = ready.begin(); step != ready.end() && (open[0] || open[1]);) {
      const Rate& rate = rateAt(*step);
      const bool second = open[1] && rate.unit != SubUnit::CrossLane;
      if (!open[0] && !second) {
        ++step;
        continue;
      }
      const int queue = queueOf(rate.unit);
      const auto outlook = [&](const Pipe& pipe) {
        const Queue& own = pipe.queues[queue];
        return std::pair(std::max(now, own.freeAt) + int64_t{own.size()} * rate.interval,
                         pipe.waiting + pipe.inFlight);
      };
      const int chosen = second && (!open[0] || outlook(pipes_[1]) <= outlook(pipes_[0])) ? 1 : 0;
      Pipe& pipe = pipes_[chosen];
      pipe.queues[queue].push(*step);
      pipe.occupied |= 1U << queue;
      ++pipe.waiting;
      open[chosen] = false;
      step = ready.erase(step);
      ++admitted;
    }
    return admitted;
  }

  /// Each pipe starts the oldest head of a queue that can start, and calls `start` with it and its rate.
  template <typename Start>
  void issue(int64_t now, const Start& start) {
    for (int index = 0; index < kPipes; ++index) {
      Pipe& pipe = pipes_[index];
      int best = -1;
      for (unsigned left = pipe.occupied; left != 0; left &= left - 1) {
        const int queue = std::countr_zero(left);
        if ((best < 0 || pipe.queues[queue].front() < pipe.queues[best].front()) &&
            canStart(index, pipe.queues[queue], now))
          best = queue;
      }
      if (best < 0) continue;
      Queue& queue = pipe.queues[best];
      const uint32_t step = queue.pop();
      const Rate& rate = rateAt(step);
      if (queue.size() == 0) pipe.occupied &= ~(1U << best);
      --pipe.waiting;
      queue.freeAt = now + rate.interval;
      pipe.adderFreeAt = std::max(pipe.adderFreeAt, now + rate.holdsAdder);
      queue.lastEntry = scope_.steps[step].entry;
      Completions& completions = completionsAt(now + rate.latency);
      completions.ports |= portOf(index, step);
      if (model_.limitsInFlight(rate)) {
        ++pipe.inFlight;
        ++completions.count[index];
      }
      start(step, rate);
    }
  }

 private:
  class Queue {
   public:
    [[nodiscard]] uint32_t size() const { return tail_ - head_; }
    [[nodiscard]] uint32_t front() const { return steps_[head_ % steps_.size()]; }
    void push(uint32_t step) { steps_[tail_++ % steps_.size()] = step; }
    uint32_t pop() { return steps_[head_++ % steps_.size()]; }

    int64_t freeAt = 0;
    uint16_t lastEntry = 0;

   private:
    uint32_t head_ = 0;
    uint32_t tail_ = 0;
    std::array<uint32_t, kLongestQueue> steps_{};
  };
  struct Pipe {
    std::array<Queue, kSubUnitCount - static_cast<size_t>(SubUnit::Arithmetic)> queues;
    unsigned occupied = 0;  ///< One bit for each queue that is not empty.
    int waiting = 0;
    int inFlight = 0;
    int64_t adderFreeAt = 0;
  };
  struct Completions {
    std::array<uint8_t, kPipes> count{};
    uint8_t ports = 0;  ///< One bit for each `portOf`.
  };

  [[nodiscard]] const Rate& rateAt(uint32_t step) const { return model_.rates[scope_.steps[step].entry]; }
  Completions& completionsAt(int64_t cycle) {
    return completions_[static_cast<size_t>(cycle) & (completions_.size() - 1)];
  }
  [[nodiscard]] int queueOf(SubUnit unit) const {
    return machine_.sharesQueue(unit) ? 0 : static_cast<int>(unit) - static_cast<int>(SubUnit::Arithmetic);
  }
  /// A pipe delivers one vector and one mask in a cycle.
  [[nodiscard]] uint8_t portOf(int pipe, uint32_t step) const {
    return static_cast<uint8_t>(1U << (2 * pipe + (scope_.steps[step].registers == 0 ? 1 : 0)));
  }

  bool canStart(int pipe, const Queue& queue, int64_t now) {
    const uint32_t step = queue.front();
    const Rate& rate = rateAt(step);
    const bool switches = rate.unit == SubUnit::Special && scope_.steps[step].entry != queue.lastEntry;
    return now >= queue.freeAt + (switches ? machine_.specialSwitch : 0) &&
           (rate.adder == 0 || now >= pipes_[pipe].adderFreeAt) &&
           (pipes_[pipe].inFlight < machine_.inFlight || !model_.limitsInFlight(rate)) &&
           (completionsAt(now + rate.latency).ports & portOf(pipe, step)) == 0;
  }

  const Model& model_;
  const Machine machine_;
  const Scope& scope_;
  std::array<Pipe, kPipes> pipes_;
  std::vector<Completions> completions_;  ///< A ring, by cycle.
};

}  // namespace lanesmith::cost

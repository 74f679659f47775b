#include "cost/schedule.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <limits>
#include <utility>

namespace lanesmith::cost {
namespace {

constexpr int64_t kNotStarted = std::numeric_limits<int64_t>::max();
/// The start of a barrier that had nothing to wait for.
constexpr int64_t kLongAgo = -kLargestParameter;

/// A step that has been dispatched and has not started.
struct Waiting {
  uint32_t step = 0;
  uint32_t nextInput = 0;  ///< The inputs before it have started, and `readyAt` counts them.
  int64_t readyAt = 0;
  Rate rate;
};

/// What is due to happen in one future cycle.
struct Due {
  int freedRegisters = 0;
  std::array<int, kPipes> completions{};
  /// A pipe delivers one vector and one mask in a cycle.
  std::array<std::array<bool, 2>, kPipes> delivery{};
};

struct Pipe {
  int inFlight = 0;
  std::array<int64_t, kSubUnitCount> freeAt{};
};

/// The loads or the stores.
struct Port {
  std::vector<Waiting> queue;
  int64_t freeAt = 0;
  int64_t lastStart = kLongAgo;
};

class Scheduler {
 public:
  Scheduler(const Model& model, const Scope& scope)
      : model_(model),
        machine_(model.machine),
        scope_(scope),
        starts_(scope.steps.size(), kNotStarted),
        readers_(scope.steps.size()),
        now_(machine_.entry),
        freeRegisters_(machine_.physicalRegisters) {
    for (const uint32_t input : scope.inputs) ++readers_[input];
    const int longest = std::ranges::max(model.rates, {}, &Rate::latency).latency;
    due_.resize(std::bit_ceil(static_cast<size_t>(longest + machine_.registerRelease + 1)));
  }

  int64_t run(const Deadline& deadline) {
    constexpr int64_t kCyclesPerCheck = 1 << 14;
    for (; dispatched_ < starts_.size() || !idle(); ++now_) {
      if (now_ % kCyclesPerCheck == 0) deadline.check();
      retire();
      dispatch();
      passBarriers();
      issueMemory();
      issueCompute();
    }
    return std::max(end_, now_) + machine_.exit;
  }

 private:
  [[nodiscard]] bool idle() const {
    return compute_.empty() && loads_.queue.empty() && stores_.queue.empty() && barriers_.empty();
  }
  Due& dueIn(int cycles) { return due_[static_cast<size_t>(now_ + cycles) & (due_.size() - 1)]; }

  void retire() {
    const Due due = std::exchange(dueIn(0), {});
    freeRegisters_ += due.freedRegisters;
    for (int pipe = 0; pipe < kPipes; ++pipe) pipes_[pipe].inFlight -= due.completions[pipe];
  }

  void dispatch() {
    starved_ = false;
    for (int width = 0; width < machine_.dispatchWidth && dispatched_ < starts_.size(); ++width) {
      const Step& step = scope_.steps[dispatched_];
      if (!std::exchange(markSeen_, true)) dispatchAt_ = resumeAt(step.mark, width == 0);
      if (now_ < dispatchAt_) return;
      // With more live values than registers the real machine spills; here it must not wait forever.
      starved_ = freeRegisters_ < step.registers && !idle();
      if (starved_ || !enqueue({dispatched_, 0, now_ + machine_.dispatchToStart, rateOf(model_, step)}))
        return;
      freeRegisters_ -= step.registers;
      ++dispatched_;
      markSeen_ = false;
    }
  }

  /// Each iteration begins in a cycle of its own, and each loop takes time to set up.
  int64_t resumeAt(Step::Mark mark, bool cycleIsFresh) {
    if (mark == Step::Mark::None) return now_;
    const int64_t lastDispatch = cycleIsFresh ? now_ - 1 : now_;
    if (mark == Step::Mark::Iteration) return lastDispatch + 1;
    return std::exchange(loopSeen_, true) ? lastDispatch + machine_.laterLoop
                                          : machine_.entry + machine_.firstLoop;
  }

  bool enqueue(const Waiting& waiting) {
    const SubUnit unit = waiting.rate.unit;
    if (unit == SubUnit::Barrier) {
      barriers_.push_back(waiting.step);
    } else if (unit == SubUnit::Load || unit == SubUnit::Store) {
      if (std::ssize(loads_.queue) + std::ssize(stores_.queue) >= machine_.memoryWindow) return false;
      (unit == SubUnit::Load ? loads_ : stores_).queue.push_back(waiting);
    } else {
      if (std::ssize(compute_) >= machine_.computeWindow) return false;
      compute_.push_back(waiting);
    }
    return true;
  }

  /// A barrier counts from the start of the last access that it waits for.
  void passBarriers() {
    for (; !barriers_.empty(); barriers_.pop_front()) {
      const uint32_t index = barriers_.front();
      const Step& step = scope_.steps[index];
      const auto pending = [index](const Port& port) {
        return !port.queue.empty() && port.queue.front().step < index;
      };
      if ((step.awaitsLoads && pending(loads_)) || (step.awaitsStores && pending(stores_))) return;
      if (step.awaitsLoads) lastBarrier_ = std::max(lastBarrier_, loads_.lastStart);
      if (step.awaitsStores) lastBarrier_ = std::max(lastBarrier_, stores_.lastStart);
      starts_[index] = lastBarrier_;
    }
  }

  bool isReady(Waiting& waiting) const {
    if (now_ < waiting.readyAt) return false;
    const auto inputs = scope_.inputsOf(scope_.steps[waiting.step]);
    for (; waiting.nextInput < inputs.size(); ++waiting.nextInput) {
      const uint32_t input = inputs[waiting.nextInput];
      if (starts_[input] == kNotStarted) return false;
      const int gap = model_.forwarding(model_.rates[scope_.steps[input].entry], waiting.rate);
      waiting.readyAt = std::max(waiting.readyAt, starts_[input] + gap);
    }
    return now_ >= waiting.readyAt;
  }

  void start(const Waiting& waiting) {
    const Step& step = scope_.steps[waiting.step];
    starts_[waiting.step] = now_;
    end_ = std::max(end_, now_ + waiting.rate.latency);
    for (const uint32_t input : scope_.inputsOf(step)) {
      if (--readers_[input] == 0)
        dueIn(machine_.registerRelease).freedRegisters += scope_.steps[input].registers;
    }
    if (readers_[waiting.step] == 0) {
      dueIn(waiting.rate.latency + machine_.registerRelease).freedRegisters += step.registers;
    }
  }

  void issueMemory() {
    freeSlots_ = kMemorySlots;
    busyBanks_ = 0;
    const bool storeIsOlder = !stores_.queue.empty() && !loads_.queue.empty() &&
                              stores_.queue.front().step < loads_.queue.front().step;
    const bool storesFirst = machine_.loadsFirst != 0 ? starved_ : storeIsOlder;
    issueAccesses(storesFirst ? stores_ : loads_);
    issueAccesses(storesFirst ? loads_ : stores_);
  }

  /// The oldest ready access goes first, and none overtakes one that is ready.
  void issueAccesses(Port& port) {
    for (auto waiting = port.queue.begin();
         waiting != port.queue.end() && freeSlots_ > 0 && now_ >= port.freeAt;) {
      if (!isReady(*waiting)) {
        ++waiting;
        continue;
      }
      const Rate& rate = waiting->rate;
      const uint16_t banks = machine_.bankConflicts != 0 ? scope_.steps[waiting->step].banks : 0;
      // Two plain loads may start together. Any other access has its port to itself.
      const bool exclusive = rate.unit == SubUnit::Store || rate.interval > 1;
      if (rate.slots > freeSlots_ || (banks & busyBanks_) != 0 || (exclusive && port.lastStart == now_))
        return;
      freeSlots_ -= rate.slots;
      busyBanks_ |= banks;
      port.lastStart = now_;
      if (exclusive) port.freeAt = now_ + rate.interval;
      start(*waiting);
      waiting = port.queue.erase(waiting);
    }
  }

  void issueCompute() {
    std::array<bool, kPipes> taken{};
    for (auto waiting = compute_.begin(); waiting != compute_.end() && !(taken[0] && taken[1]);) {
      // The second pipe is tried first, which keeps the first free for what only it can run.
      int pipe = !isReady(*waiting) ? -1 : waiting->rate.unit == SubUnit::CrossLane ? 0 : kPipes - 1;
      while (pipe >= 0 && (taken[pipe] || !tryPipe(pipe, *waiting))) --pipe;
      if (pipe < 0) {
        ++waiting;
      } else {
        taken[pipe] = true;
        waiting = compute_.erase(waiting);
      }
    }
  }

  bool tryPipe(int index, const Waiting& waiting) {
    Pipe& pipe = pipes_[index];
    const Rate& rate = waiting.rate;
    const bool shares =
        machine_.sharedQueue != 0 && (rate.unit == SubUnit::Convert || rate.unit == SubUnit::CrossLane);
    int64_t& freeAt = pipe.freeAt[static_cast<size_t>(shares ? SubUnit::Arithmetic : rate.unit)];
    if (now_ < freeAt || pipe.inFlight >= machine_.inFlight) return false;
    Due& completion = dueIn(rate.latency);
    const bool writesMask = scope_.steps[waiting.step].registers == 0;
    if (std::exchange(completion.delivery[index][writesMask ? 1 : 0], true)) return false;
    freeAt = now_ + rate.interval;
    ++pipe.inFlight;
    ++completion.completions[index];
    start(waiting);
    return true;
  }

  const Model& model_;
  const Machine& machine_;
  const Scope& scope_;
  std::vector<int64_t> starts_;    ///< By step.
  std::vector<uint32_t> readers_;  ///< By step: how many that read it have yet to start.
  std::vector<Due> due_;           ///< A ring, by cycle.
  int64_t now_;
  int64_t end_ = 0;

  uint32_t dispatched_ = 0;
  int64_t dispatchAt_ = 0;
  int freeRegisters_;
  bool markSeen_ = false;
  bool loopSeen_ = false;
  bool starved_ = false;  ///< Dispatch waits for a register.

  std::vector<Waiting> compute_;
  std::array<Pipe, kPipes> pipes_;

  Port loads_;
  Port stores_;
  std::deque<uint32_t> barriers_;
  int64_t lastBarrier_ = kLongAgo;
  int freeSlots_ = 0;
  uint16_t busyBanks_ = 0;
};

}  // namespace

int64_t schedule(const Model& model, const Scope& scope, const Deadline& deadline) {
  return Scheduler(model, scope).run(deadline);
}

}  // namespace lanesmith::cost

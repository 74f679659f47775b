#include "cost/schedule.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

#include "cost/front_end.h"
#include "cost/pipes.h"
#include "cost/ports.h"

namespace lanesmith::cost {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

/// A power of two that is larger than the distance to any event.
size_t horizonOf(const Model& model, const Scope& scope) {
  int longest = std::ranges::max(model.rates, {}, &Rate::latency).latency;
  for (const Step& step : scope.steps) {
    if (step.passes != 1) longest = std::max(longest, rateOf(model, step).latency);
  }
  const Machine& machine = model.machine;
  return std::bit_ceil(static_cast<size_t>(longest + machine.registerRelease + machine.storeDelay +
                                           machine.dispatchToStart + machine.loadToCompute +
                                           machine.loadToStore));
}

/// Dispatches steps, renames their registers, and wakes each when its operands are ready.
class Scheduler {
 public:
  /// Fills `times`, unless it is empty.
  Scheduler(const Model& model, const Scope& scope, std::span<Times> times)
      : model_(model),
        machine_(model.machine),
        scope_(scope),
        times_(times),
        states_(scope.steps.size()),
        waits_(scope.inputs.size()),
        due_(horizonOf(model, scope)),
        frontEnd_(machine_),
        pipes_(model, scope, due_.size()),
        ports_(model, scope),
        now_(machine_.entry),
        freeRegisters_(machine_.physicalRegisters),
        freeMasks_(machine_.physicalMasks) {
    for (const uint32_t input : scope.inputs) ++states_[input].readers;
    if (!scope.steps.empty()) opensAt_ = frontEnd_.opensAt(scope.steps[0].before);
  }

  int64_t run(const Deadline& deadline) {
    constexpr int64_t kCyclesPerCheck = 1 << 14;
    const auto begin = [this](uint32_t step, const Rate& rate) { start(step, rate); };
    for (; started_ < states_.size() || !ports_.idle(); ++now_) {
      if (now_ % kCyclesPerCheck == 0) deadline.check();
      const Due due = std::exchange(dueAt(now_), {});
      freeRegisters_ += due.registers;
      freeMasks_ += due.masks;
      for (uint32_t step = due.firstReady; step != kNone; step = states_[step].nextReady) offer(step);
      pipes_.retire(now_);
      dispatch();
      if (!barriers_.empty()) passBarriers();
      if (!loads_.empty() || !stores_.empty() || !ports_.idle()) ports_.issue(loads_, stores_, now_, begin);
      if (!compute_.empty()) waitingCompute_ -= pipes_.admit(compute_, now_);
      if (!pipes_.idle()) pipes_.issue(now_, begin);
    }
    return std::max({end_, ports_.end(), now_}) + machine_.exit - hiddenEntry(machine_, scope_);
  }

 private:
  struct State {
    int64_t at = 0;  ///< When it started; until then, when the inputs that have started let it.
    uint32_t firstWait = kNone;
    uint32_t nextReady = kNone;
    uint32_t readers = 0;  ///< That have yet to start.
    uint8_t missing = 0;   ///< Inputs that have yet to start.
    bool started = false;
  };
  /// A step waits for one of its inputs. Those that wait for the same step form a list.
  struct Wait {
    uint32_t step = 0;
    uint32_t next = kNone;
  };
  /// What happens in one future cycle.
  struct Due {
    uint32_t firstReady = kNone;
    int registers = 0;
    int masks = 0;
  };

  Due& dueAt(int64_t cycle) { return due_[static_cast<size_t>(cycle) & (due_.size() - 1)]; }
  [[nodiscard]] SubUnit unitOf(uint32_t step) const { return model_.rates[scope_.steps[step].entry].unit; }

  void dispatch() {
    for (int width = machine_.dispatchWidth; width > 0 && dispatched_ < states_.size() && now_ >= opensAt_;) {
      const Step& step = scope_.steps[dispatched_];
      // With more live values than registers the real machine spills; here it must not wait forever.
      if ((freeRegisters_ < step.registers || freeMasks_ < step.masks) && started_ < dispatched_) return;
      const SubUnit unit = unitOf(dispatched_);
      if (unit == SubUnit::Barrier) {
        barriers_.push_back(dispatched_);
        states_[dispatched_].at = now_;
      } else {
        const bool computes = unit >= SubUnit::Arithmetic;
        int& waiting = computes ? waitingCompute_ : waitingAccesses_;
        if (waiting >= (computes ? machine_.computeWindow : machine_.memoryWindow)) return;
        ++waiting;
        awaitInputs(dispatched_, unit);
      }
      freeRegisters_ -= step.registers;
      freeMasks_ -= step.masks;
      width -= machine_.splitResults != 0 && step.registers > 1 ? step.registers : 1;
      frontEnd_.dispatched(step.before, now_);
      if (!times_.empty()) times_[dispatched_].dispatch = now_;
      if (++dispatched_ < states_.size()) opensAt_ = frontEnd_.opensAt(scope_.steps[dispatched_].before);
    }
  }

  void awaitInputs(uint32_t index, SubUnit unit) {
    const Step& step = scope_.steps[index];
    State& state = states_[index];
    state.at = now_ + machine_.dispatchToStart;
    for (uint32_t wait = step.firstInput; wait < step.firstInput + step.inputCount; ++wait) {
      const uint32_t input = scope_.inputs[wait];
      State& producer = states_[input];
      if (!producer.started) {
        waits_[wait] = {index, std::exchange(producer.firstWait, wait)};
        ++state.missing;
      } else if (producer.at + std::ssize(due_) > now_) {
        state.at =
            std::max(state.at, producer.at + model_.forwarding(rateOf(model_, scope_.steps[input]), unit));
      }
    }
    if (state.missing == 0) becomeReady(index);
  }

  void becomeReady(uint32_t step) {
    State& state = states_[step];
    if (state.at <= now_) return offer(step);
    state.nextReady = std::exchange(dueAt(state.at).firstReady, step);
  }

  /// Puts `step` among those that can start, which are kept from the oldest to the youngest.
  void offer(uint32_t step) {
    const SubUnit unit = unitOf(step);
    std::vector<uint32_t>& ready = unit == SubUnit::Load    ? loads_
                                   : unit == SubUnit::Store ? stores_
                                                            : compute_;
    ready.push_back(step);
    for (size_t i = ready.size() - 1; i > 0 && ready[i - 1] > step; --i) std::swap(ready[i - 1], ready[i]);
  }

  void wakeReaders(uint32_t step, const Rate& rate, int64_t at) {
    State& state = states_[step];
    state.at = at;
    state.started = true;
    ++started_;
    if (!times_.empty()) times_[step] = {times_[step].dispatch, at, at + rate.latency};
    for (uint32_t wait = state.firstWait; wait != kNone; wait = waits_[wait].next) {
      const uint32_t index = waits_[wait].step;
      State& reader = states_[index];
      reader.at = std::max(reader.at, at + model_.forwarding(rate, unitOf(index)));
      if (--reader.missing == 0) becomeReady(index);
    }
  }

  void start(uint32_t step, const Rate& rate) {
    if (rate.unit < SubUnit::Arithmetic) --waitingAccesses_;
    end_ = std::max(end_, now_ + rate.latency);
    const auto release = [this](uint32_t producer, int after) {
      Due& due = dueAt(now_ + after + machine_.registerRelease);
      due.registers += scope_.steps[producer].registers;
      due.masks += scope_.steps[producer].masks;
    };
    // A store is done with its operands once it reaches the write buffer.
    const int reading = machine_.releaseOnCompletion == 0 ? 0
                        : rate.unit == SubUnit::Store     ? machine_.storeDelay
                                                          : rate.latency;
    if (states_[step].readers == 0) release(step, rate.latency);
    for (const uint32_t input : scope_.inputsOf(scope_.steps[step])) {
      if (--states_[input].readers == 0) release(input, reading);
    }
    wakeReaders(step, rate, now_);
  }

  /// Whether every step of `unit` before `barrier` has started. `oldest` remembers how far that is known.
  bool allStarted(SubUnit unit, uint32_t barrier, uint32_t& oldest) const {
    while (oldest < barrier && (states_[oldest].started || unitOf(oldest) != unit)) ++oldest;
    return oldest >= barrier;
  }

  /// Barriers pass one at a time. Each counts from the start of the last access that it waits for.
  void passBarriers() {
    for (; !barriers_.empty() && now_ >= barrierEnd_; barriers_.pop_front()) {
      const uint32_t index = barriers_.front();
      const Step& step = scope_.steps[index];
      if (step.awaitsLoads && !allStarted(SubUnit::Load, index, oldestLoad_)) return;
      if (step.awaitsStores &&
          (!allStarted(SubUnit::Store, index, oldestStore_) || ports_.holdsStoreBefore(index)))
        return;
      const int64_t at = std::max({states_[index].at, barrierEnd_, step.awaitsLoads ? ports_.lastLoad() : 0,
                                   step.awaitsStores ? ports_.lastStore() : 0});
      const Rate& rate = model_.rates[step.entry];
      barrierEnd_ = at + rate.latency;
      wakeReaders(index, rate, at);
    }
  }

  const Model& model_;
  const Machine machine_;
  const Scope& scope_;
  std::span<Times> times_;
  std::vector<State> states_;  ///< By step.
  std::vector<Wait> waits_;    ///< By input.
  std::vector<Due> due_;       ///< A ring, by cycle.
  FrontEnd frontEnd_;
  Pipes pipes_;
  Ports ports_;
  int64_t now_;
  int64_t end_ = 0;
  uint32_t started_ = 0;

  uint32_t dispatched_ = 0;
  int64_t opensAt_ = 0;
  int freeRegisters_;
  int freeMasks_;
  int waitingCompute_ = 0;
  int waitingAccesses_ = 0;

  std::vector<uint32_t> compute_;  ///< The steps whose operands are ready, as are the next two.
  std::vector<uint32_t> loads_;
  std::vector<uint32_t> stores_;

  std::deque<uint32_t> barriers_;
  int64_t barrierEnd_ = 0;
  uint32_t oldestLoad_ = 0;
  uint32_t oldestStore_ = 0;
};

}  // namespace

int64_t schedule(const Model& model, const Scope& scope, const Deadline& deadline) {
  return Scheduler(model, scope, {}).run(deadline);
}

std::vector<Times> timesOf(const Model& model, const Scope& scope, const Deadline& deadline) {
  std::vector<Times> times(scope.steps.size());
  Scheduler(model, scope, times).run(deadline);
  return times;
}

}  // namespace lanesmith::cost

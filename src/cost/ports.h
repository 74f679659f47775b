// The load and store ports, and the banks of the Unified Buffer behind them.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "cost/trace.h"

namespace lanesmith::cost {

/// A load reads its banks in the cycle in which it starts. A store waits in a buffer, and writes its rows in
/// cycles in which the loads leave it a slot and their banks.
class Ports {
 public:
  Ports(const Model& model, const Scope& scope) : model_(model), machine_(model.machine), scope_(scope) {}

  [[nodiscard]] bool idle() const { return writes_.empty(); }
  [[nodiscard]] bool holdsStoreBefore(uint32_t step) const {
    return std::ranges::any_of(writes_, [step](const Write& write) { return write.step < step; });
  }
  [[nodiscard]] int64_t lastLoad() const { return lastLoad_; }
  /// When the last store that was written would have started, had it not waited in the buffer.
  [[nodiscard]] int64_t lastStore() const { return lastStore_; }
  /// When the stores that were written complete.
  [[nodiscard]] int64_t end() const { return end_; }

  /// Starts the oldest of the ready `loads` and `stores` that can start, and calls `start` with each and its
  /// rate.
  template <typename Start>
  void issue(std::vector<uint32_t>& loads, std::vector<uint32_t>& stores, int64_t now, const Start& start) {
    freeSlots_ = kMemorySlots;
    busyBanks_ = 0;
    if (!stores.empty() && now >= storesFreeAt_ && std::ssize(writes_) < machine_.writeBuffer) {
      const uint32_t step = stores.front();
      const Rate rate = rateOf(model_, scope_.steps[step]);
      stores.erase(stores.begin());
      storesFreeAt_ = now + rate.interval;
      writes_.push_back({step, banksOf(step), roundsOf(step, rate), now + machine_.storeDelay});
      start(step, rate);
    }
    const bool writeFirst = machine_.loadsFirst == 0 && !writes_.empty() &&
                            (loads.empty() || writes_.front().step < loads.front());
    if (writeFirst) write(now);
    while (!loads.empty() && now >= loadsFreeAt_) {
      const uint32_t step = loads.front();
      const Rate rate = rateOf(model_, scope_.steps[step]);
      // Two plain loads may start together. Any other load has the port to itself.
      if (rate.slots > freeSlots_ || (banksOf(step) & busyBanks_) != 0 ||
          (rate.interval > 1 && lastLoad_ == now))
        break;
      loads.erase(loads.begin());
      freeSlots_ -= rate.slots;
      busyBanks_ |= banksOf(step);
      lastLoad_ = now;
      if (rate.interval > 1) loadsFreeAt_ = now + rate.interval;
      start(step, rate);
    }
    if (!writeFirst) write(now);
  }

 private:
  static constexpr int kGroups = 8;

  struct Write {
    uint32_t step = 0;
    uint16_t banks = 0;  ///< That this round has yet to write.
    int rounds = 1;
    int64_t arrivesAt = 0;
  };

  [[nodiscard]] uint16_t banksOf(uint32_t step) const {
    return machine_.bankConflicts != 0 ? scope_.steps[step].banks : 0;
  }
  /// The lower bank of each group of which `banks` has both.
  static unsigned pairsIn(unsigned banks) { return banks & banks >> kGroups; }

  /// How many times the store writes each of its banks.
  [[nodiscard]] int roundsOf(uint32_t step, const Rate& rate) const {
    const int passes = machine_.bankConflicts != 0 ? scope_.steps[step].passes : 1;
    const int cycles = std::max(passes, rate.slots);
    return pairsIn(banksOf(step)) != 0 ? (cycles + 1) / 2 : cycles;
  }

  void write(int64_t now) {
    if (writes_.empty() || freeSlots_ == 0 || now < writes_.front().arrivesAt) return;
    Write& write = writes_.front();
    // A group takes one write in a cycle.
    unsigned written = write.banks & ~busyBanks_;
    written &= ~(pairsIn(written) << kGroups);
    --freeSlots_;
    busyBanks_ |= written;
    write.banks &= ~written;
    if (write.banks != 0) return;
    write.banks = banksOf(write.step);
    if (--write.rounds > 0) return;
    lastStore_ = now - machine_.storeDelay;
    end_ = std::max(end_, lastStore_ + model_.rates[scope_.steps[write.step].entry].latency);
    writes_.pop_front();
  }

  const Model& model_;
  const Machine machine_;
  const Scope& scope_;
  std::deque<Write> writes_;
  int64_t loadsFreeAt_ = 0;
  int64_t storesFreeAt_ = 0;
  int64_t lastLoad_ = -1;
  int64_t lastStore_ = -1;
  int64_t end_ = 0;
  int freeSlots_ = 0;
  unsigned busyBanks_ = 0;
};

}  // namespace lanesmith::cost

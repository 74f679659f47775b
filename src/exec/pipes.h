// What flags, locks and barriers tell each pipe of the others' progress, as vector clocks.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "isa/machine.h"

namespace lanesmith::exec {

inline constexpr size_t kPipes = static_cast<size_t>(isa::Pipe::All);

/// For each pipe, how many of its epochs are known to be complete. What a pipe does between two of its
/// signals is one epoch.
using Clock = std::array<uint32_t, kPipes>;

[[nodiscard]] inline bool isTransfer(isa::Pipe pipe) {
  return pipe != isa::Pipe::Vector && pipe != isa::Pipe::Scalar;
}

/// A flag or a lock: the kind that raises it, the pipes and the number.
using Signal = std::tuple<isa::Sync::Kind, isa::Pipe, isa::Pipe, int64_t>;

/// For each flag and lock that is not as it was on entry: how many more times it was set than waited for, or
/// taken than released.
using Unsettled = std::map<Signal, int64_t>;

class Pipes {
 public:
  [[nodiscard]] uint32_t epoch(isa::Pipe pipe) const { return clocks_.at(index(pipe))[index(pipe)]; }
  /// What `pipe` has waited for, of its own work too.
  [[nodiscard]] Clock awaited(isa::Pipe pipe) const;

  enum class Effect : uint8_t { Done, WaitsForever, SetsTwice, Deadlocks };
  /// Not for a `mem_bar`.
  [[nodiscard]] Effect sync(const isa::Sync& event);

  [[nodiscard]] Unsettled unsettled() const;
  /// Whether some pipe is still waiting for a lock that another holds.
  [[nodiscard]] bool isBlocked() const { return !waiting_.empty(); }

  /// A way for later code to wait: a pipe alone, or a pipe that waits for a flag or takes a lock.
  struct Waiter {
    isa::Pipe pipe = isa::Pipe::Scalar;
    std::optional<Signal> signal;
  };
  /// Each pipe, and each flag that is set and each lock that was released.
  [[nodiscard]] std::vector<Waiter> waiters() const;
  [[nodiscard]] Clock awaited(const Waiter& waiter) const;

 private:
  /// A pipe that has asked for a lock which another holds, and the epoch that it is held up in.
  struct Waiting {
    isa::Pipe pipe;
    uint32_t epoch;
  };

  [[nodiscard]] static size_t index(isa::Pipe pipe) { return static_cast<size_t>(pipe); }
  [[nodiscard]] Clock signal(isa::Pipe pipe);
  void await(isa::Pipe pipe, const Clock& signalled);
  [[nodiscard]] Effect acquire(const isa::Sync& event);
  [[nodiscard]] Effect release(const isa::Sync& event);

  /// A pipe's own entry counts its signals. `drained_` has those that it has waited for.
  std::array<Clock, kPipes> clocks_{};
  Clock drained_{};
  std::map<Signal, std::deque<Clock>> flags_;
  std::map<int64_t, Clock> locks_;
  std::multimap<int64_t, Waiting> waiting_;
  Unsettled held_;
};

}  // namespace lanesmith::exec

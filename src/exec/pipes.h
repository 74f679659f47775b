// What flags, locks and barriers tell each pipe of the others' progress, as vector clocks.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <tuple>

#include "isa/machine.h"

namespace lanesmith::exec {

/// For each flag and lock that is not as it was on entry: how many more times it was set than waited for, or
/// taken than released. The key is the kind that raises it, the pipes and the number.
using Unsettled = std::map<std::tuple<isa::Sync::Kind, isa::Pipe, isa::Pipe, int64_t>, int64_t>;

class Pipes {
 public:
  /// What `pipe` does between two of its signals is one epoch.
  [[nodiscard]] uint32_t epoch(isa::Pipe pipe) { return clockOf(pipe)[static_cast<size_t>(pipe)]; }
  /// Whether `later` has waited for the end of that `epoch` of `earlier`, which may be itself.
  [[nodiscard]] bool hasAwaited(isa::Pipe later, isa::Pipe earlier, uint32_t epoch) const;

  enum class Effect : uint8_t { Done, WaitsForever, SetsTwice };
  /// Not for a `mem_bar`.
  [[nodiscard]] Effect sync(const isa::Sync& event);
  [[nodiscard]] Unsettled unsettled() const;

 private:
  static constexpr size_t kPipes = static_cast<size_t>(isa::Pipe::All);
  /// For each pipe, how many of its epochs are known to be complete.
  using Clock = std::array<uint32_t, kPipes>;

  [[nodiscard]] Clock& clockOf(isa::Pipe pipe);
  [[nodiscard]] Clock signal(isa::Pipe pipe);
  void await(isa::Pipe pipe, const Clock& signalled);

  /// A pipe's own entry counts its signals. `drained_` has those that it has waited for.
  std::array<Clock, kPipes> clocks_{};
  Clock drained_{};
  std::map<Unsettled::key_type, std::deque<Clock>> flags_;
  std::map<int64_t, Clock> locks_;
  Unsettled held_;
};

}  // namespace lanesmith::exec

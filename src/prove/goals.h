// What must hold of two executions for the target to replace the source.
#pragma once

#include <optional>
#include <vector>

#include "prove/trial.h"

namespace lanesmith::prove {

/// Two terms that must be equal, and are not the same term.
struct Goal {
  enum class Kind : uint8_t { Memory, Result, Gap, Ctrl, Fault };
  Kind kind = Kind::Memory;
  term::Term expected;
  term::Term actual;
  /// For a result or a gap: the result's position as the buffer, and the place of the first term.
  exec::Position at;
  /// Of a fault, which takes place where `actual` holds.
  Side side = Side::Target;
  std::optional<exec::Fault> fault;

  [[nodiscard]] static Goal avoiding(Side side, exec::Fault fault, term::Term when) {
    return {Kind::Fault, term::boolean(false), when, exec::Position::fixed(fault.buffer, fault.offset), side,
            fault};
  }
};

/// That `outcome` meets no fault. For the source, leaving memory is no fault: it bounds the domain.
[[nodiscard]] std::vector<Goal> faultGoals(Side side, const exec::Outcome& outcome);

/// That both leave the same bytes, results and CTRL state. With `all`, equal terms make goals too.
[[nodiscard]] std::vector<Goal> equalityGoals(Trial& trial, exec::Outcome& source, exec::Outcome& target,
                                              bool all = false);

/// That the target stays within the memory which the source's accesses show to exist.
[[nodiscard]] std::vector<Goal> extentGoals(const Question& question, exec::Outcome& source,
                                            exec::Outcome& target);

/// That the target's gathers and scatters race for no bytes that the source keeps from its own by a barrier.
[[nodiscard]] std::vector<Goal> exposureGoals(const exec::Outcome& source, const exec::Outcome& target);

/// That the target takes no liberty that the source does not, and leaves the next kernel the same flags,
/// locks and DMA loops.
[[nodiscard]] std::vector<Goal> conductGoals(const Question& question, const exec::Outcome& source,
                                             const exec::Outcome& target);

/// All five, in that order. An outcome that a fault stopped gives only faults.
[[nodiscard]] std::vector<Goal> allGoals(Trial& trial, exec::Outcome& source, exec::Outcome& target);

[[nodiscard]] inline bool leavesMemory(const exec::Outcome& outcome) {
  return outcome.fault && outcome.fault->kind == exec::Fault::Kind::OutOfRange;
}

}  // namespace lanesmith::prove

// What must hold of two executions for the target to replace the source.
#pragma once

#include <optional>
#include <vector>

#include "prove/check/proof.h"
#include "prove/check/trial.h"

namespace lanesmith::prove {

/// Two terms that must be equal, and are not the same term.
struct Goal {
  enum class Kind : uint8_t { Memory, Result, Gap, Ctrl, Fault, Block };
  Kind kind = Kind::Memory;
  term::Term expected;
  term::Term actual;
  /// For a result or a gap: the result's position as the buffer, and the place of the first term.
  exec::Position at;
  /// Of a fault, which takes place where `actual` holds.
  Side side = Side::Target;
  std::optional<exec::Fault> fault;
  /// What the fault comes from, for whoever would avoid it.
  const exec::Risk* risk = nullptr;
  std::optional<exec::Race> race;

  [[nodiscard]] static Goal avoiding(Side side, exec::Fault fault, term::Term when) {
    return {Kind::Fault, term::boolean(false), when, exec::Position::fixed(fault.buffer, fault.offset), side,
            fault};
  }
};

using GoalFilter = std::function<bool(const Goal&)>;

/// Both programs' executions in one trial. There is no target if there is none to ask about, or if a fault
/// has stopped the source.
struct Runs {
  explicit Runs(Trial& given, exec::Outcome first);

  Trial& trial;
  exec::Outcome source;
  std::optional<exec::Outcome> target;
  std::vector<exec::Race> sourceRaces;
  Reliance reliance;  ///< What the obligations have assumed so far.

  [[nodiscard]] const Question& question() const { return trial.question(); }
};

/// One premise of the theorem in docs/soundness.md. It holds if each of its goals does.
struct Obligation {
  std::string_view name;
  std::vector<Goal> (*goals)(Runs&);
};

/// The source meets no fault, and races only where the domain or the manual excuses it.
[[nodiscard]] std::vector<Goal> sourceFaultGoals(Runs& runs);
[[nodiscard]] std::vector<Goal> sourceRaceGoals(Runs& runs);
/// The target meets no fault, and no race but the source's own.
[[nodiscard]] std::vector<Goal> targetFaultGoals(Runs& runs);
[[nodiscard]] std::vector<Goal> targetRaceGoals(Runs& runs);
/// Both leave the same bytes, and return the same values.
[[nodiscard]] std::vector<Goal> memoryGoals(Runs& runs);
[[nodiscard]] std::vector<Goal> resultGoals(Runs& runs);
/// The target stays within the memory which the source's accesses show to exist.
[[nodiscard]] std::vector<Goal> extentGoals(Runs& runs);
/// Each block of the target keeps to the bytes of GM that the same block of the source has.
[[nodiscard]] std::vector<Goal> blockGoals(Runs& runs);
/// The target leaves its caller the same special registers, flags and locks, and no more work in flight.
[[nodiscard]] std::vector<Goal> registerGoals(Runs& runs);
[[nodiscard]] std::vector<Goal> signalGoals(Runs& runs);
[[nodiscard]] std::vector<Goal> completionGoals(Runs& runs);

/// Those that apply to `runs`, in the order in which they are checked. An execution that a fault has stopped
/// has that fault as a goal, which cannot hold, and nothing after it is asked.
[[nodiscard]] std::span<const Obligation> obligationsOf(const Runs& runs);

}  // namespace lanesmith::prove

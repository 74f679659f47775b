// The vector instructions that a kernel executes, with what the scheduler needs to know of each.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "cost/model.h"
#include "exec/program.h"
#include "support/deadline.h"

namespace lanesmith::cost {

/// What the front end does between one vector instruction and the next.
struct Control {
  uint8_t repeats = 0;   ///< Hardware loops that start another iteration.
  uint8_t loops = 0;     ///< Hardware loops that are set up.
  uint8_t branches = 0;  ///< Iterations of loops that are no hardware loops.
  uint8_t scalars = 0;   ///< Scalar ops that no address generator can do.
  uint8_t divides = 0;
  bool exits = false;  ///< A hardware loop has ended. That alone takes no time.

  [[nodiscard]] bool any() const { return (repeats | loops | branches | scalars | divides) != 0; }
};

/// One execution of an instruction.
struct Step {
  uint32_t firstInput = 0;  ///< Into `Scope::inputs`.
  uint32_t site = 0;        ///< Into `Trace::sites`.
  uint16_t entry = 0;       ///< Of the model.
  uint16_t banks = 0;       ///< One bit for each bank of the Unified Buffer that it touches.
  uint8_t inputCount = 0;
  uint8_t registers = 0;  ///< The vector registers that it writes.
  uint8_t masks = 0;      ///< The mask registers that it writes.
  /// The most rows that it needs of one bank, or 0 if its indices come from the data.
  uint8_t passes = 1;
  bool awaitsLoads = false;   ///< Of a barrier.
  bool awaitsStores = false;  ///< Of a barrier.
  Control before;
};

inline constexpr int kNoLoop = -1;

/// An instruction as it is written.
struct Site {
  const ir::Op* op = nullptr;
  int loop = kNoLoop;  ///< The innermost one around it.
};

/// A loop inside a vector scope.
struct Loop {
  const ir::Op* op = nullptr;
  int parent = kNoLoop;
  /// Why it is no hardware loop; empty if it is one.
  std::string_view obstacle;
  int64_t iterations = 0;  ///< Over all the times that it is entered.

  /// The middle iteration of its longest run, as steps of a scope.
  struct Sample {
    size_t scope = 0;
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t nextEnd = 0;  ///< Of the iteration after it, if there is one.
    int64_t trips = 0;
  };
  Sample sample;
};

/// One execution of a vector scope.
struct Scope {
  std::vector<Step> steps;
  std::vector<uint32_t> inputs;
  bool queued = false;  ///< It follows another scope, with nothing between them that waits.

  /// The earlier steps that `step` waits for.
  [[nodiscard]] std::span<const uint32_t> inputsOf(const Step& step) const {
    return std::span(inputs).subspan(step.firstInput, step.inputCount);
  }
};

/// The same under every scenario, since scenarios differ only in their numbers. Its ops belong to the
/// program.
struct Trace {
  std::vector<Scope> scopes;
  std::vector<Site> sites;
  std::vector<Loop> loops;  ///< In the order in which they are written.
};

/// `scalars` has one entry for each argument. Throws a located `Error` for a logical op and past a limit, and
/// `OutOfTime`.
[[nodiscard]] Trace takeTrace(const Model& model, const exec::Program& program,
                              std::span<const int64_t> scalars, const Deadline& deadline);

struct DryRun {
  /// The bytes that the vector code reaches fit in the Unified Buffer together, and the run is within the
  /// limits.
  bool fits = true;
  /// The share of the vector instructions, as they are written, that ran. A run that does not fit stops
  /// early.
  double coverage = 1;
};

/// The program may be logical. Throws `OutOfTime`.
[[nodiscard]] DryRun dryRun(const Model& model, const exec::Program& program,
                            std::span<const int64_t> scalars, const Deadline& deadline);

/// The cycles of its entry that pass while the scope before it still runs.
[[nodiscard]] inline int hiddenEntry(const Machine& machine, const Scope& scope) {
  return scope.queued && machine.queuedScopes != 0 ? machine.entry : 0;
}

/// The rate of `step`: that of its entry, or slower if its addresses conflict with each other.
[[nodiscard]] inline Rate rateOf(const Model& model, const Step& step) {
  Rate rate = model.rates[step.entry];
  if (step.passes == 1 || model.machine.bankConflicts == 0) return rate;
  const int passes = step.passes == 0 ? rate.randomPasses : step.passes;
  const int extra = std::max(0, 1 + (passes - 1) * rate.passCycles - rate.interval);
  rate.interval += extra;
  rate.latency += extra;
  return rate;
}

}  // namespace lanesmith::cost

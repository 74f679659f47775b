// The vector instructions that a kernel executes, with what the scheduler needs to know of each.
#pragma once

#include <span>
#include <vector>

#include "cost/model.h"
#include "exec/program.h"
#include "support/deadline.h"

namespace lanesmith::cost {

/// One execution of an instruction.
struct Step {
  enum class Mark : uint8_t { None, Iteration, Loop };

  uint32_t firstInput = 0;  ///< Into `Scope::inputs`.
  uint16_t entry = 0;       ///< Of the model.
  uint16_t banks = 0;       ///< One bit for each bank of the Unified Buffer that it touches.
  uint8_t inputCount = 0;
  uint8_t registers = 0;      ///< The vector registers that it writes.
  uint8_t passes = 1;         ///< The cycles that its own bytes take to get through the banks.
  Mark mark = Mark::None;     ///< Whether it is the first of an iteration, or of a whole loop.
  bool awaitsLoads = false;   ///< Of a barrier.
  bool awaitsStores = false;  ///< Of a barrier.
};

/// One execution of a vector scope.
struct Scope {
  std::vector<Step> steps;
  std::vector<uint32_t> inputs;

  /// The earlier steps that `step` waits for.
  [[nodiscard]] std::span<const uint32_t> inputsOf(const Step& step) const {
    return std::span(inputs).subspan(step.firstInput, step.inputCount);
  }
};

/// The same under every scenario, since scenarios differ only in their numbers.
struct Trace {
  std::vector<Scope> scopes;
};

/// `scalars` has one entry for each argument. Throws a located `Error` for a logical op and past a limit, and
/// `OutOfTime`.
[[nodiscard]] Trace takeTrace(const Model& model, const exec::Program& program,
                              std::span<const int64_t> scalars, const Deadline& deadline);

/// The rate of `step`: that of its entry, or slower if its addresses conflict with each other.
[[nodiscard]] inline Rate rateOf(const Model& model, const Step& step) {
  Rate rate = model.rates[step.entry];
  if (model.machine.bankConflicts != 0) rate.interval = std::max<int>(rate.interval, step.passes);
  return rate;
}

}  // namespace lanesmith::cost

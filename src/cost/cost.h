// Predicted cycles of a kernel, summed over its vector scopes. DMA and scalar code are not counted.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cost/explanation.h"
#include "cost/timing.h"
#include "exec/program.h"
#include "support/deadline.h"

namespace lanesmith::cost {

struct Options {
  /// The bits of scalar arguments, by position.
  std::map<int, int64_t> arguments;
  /// For those of `arguments` that are the upper end of a range: its lower end.
  std::map<int, int64_t> leastArguments;
  /// Stands in for an integer argument that is not given; where there are several, at most 128 does. Such
  /// sizes and ranges are lowered until the kernel fits in the Unified Buffer. `Cost::notes` says so.
  int64_t defaultInteger = 8000;
  /// Schedules the default scenario alone, which is several times faster.
  bool defaultOnly = false;
  /// Also fills `Cost::loops`, unless `defaultOnly` is set.
  bool explain = false;
  Deadline deadline;
  /// From `withSizes`: notes on those of `arguments` that it picked.
  std::vector<std::string> guesses;
};

struct Prediction {
  std::string scenario;
  int64_t cycles = 0;
  /// No order of these instructions in these loops is faster.
  int64_t lowerBound = 0;
  Use use{};
};

struct Cost {
  /// One for each of `Timing::scenarios`, in that order.
  std::vector<Prediction> scenarios;
  /// Under the default scenario: the name of a `Unit`, "latency" where none is busy, or "none" for no work.
  std::string bottleneck;
  /// Vector instructions executed.
  int64_t instructions = 0;
  /// What the prediction had to assume, or cannot see.
  std::vector<std::string> notes;
  /// Under the default scenario, with `Options::explain`.
  std::vector<LoopCost> loops;

  [[nodiscard]] int64_t cycles() const { return scenarios.front().cycles; }
  /// Holds under every scenario.
  [[nodiscard]] int64_t lowerBound() const;
};

/// Throws a located `Error` for a logical kernel, which has no instructions yet, and `OutOfTime`.
[[nodiscard]] Cost predict(const Timing& timing, const exec::Program& program, const Options& options = {});

/// One line: `700 predicted cycles (238 to 700 over the scenarios), lower bound 178, bottleneck store`.
[[nodiscard]] std::string summarize(const Cost& cost);
/// The summary, then the load of each unit, the scenarios, the loops and the notes. Ends with a newline.
[[nodiscard]] std::string describe(const Cost& cost);

}  // namespace lanesmith::cost

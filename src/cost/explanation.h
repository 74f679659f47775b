// Where the cycles of a kernel go, loop by loop.
#pragma once

#include <string>
#include <vector>

#include "support/deadline.h"

namespace lanesmith::cost {

/// One instruction of a steady iteration. Its cycles count from the dispatch of the iteration's first.
struct TimelineRow {
  int line = 0;
  std::string instruction;
  int64_t dispatch = 0;
  int64_t start = 0;
  int64_t completion = 0;
  bool critical = false;  ///< It lies on the loop's longest recurrence.
};

struct LoopCost {
  int line = 0;
  int depth = 0;           ///< 0 for an outermost loop.
  int64_t iterations = 0;  ///< Over all the times that it is entered.
  int64_t cycles = 0;      ///< With those of the loops inside it.
  /// The name of a `Unit`, or "in-flight", "dispatch", "barrier", "recurrence" or "latency".
  std::string limit;
  double limitCycles = 0;  ///< What the limit alone takes in an iteration; for "latency", the longest chain.
  /// The instructions of the longest chain from one iteration to the next, and the cycles that it takes.
  std::vector<std::string> recurrence;
  int64_t recurrenceCycles = 0;
  std::string obstacle;  ///< Why it is no hardware loop; empty if it is one.
  /// Only of the innermost loop that takes the most cycles.
  std::vector<TimelineRow> timeline;

  [[nodiscard]] double perIteration() const {
    return static_cast<double>(cycles) / static_cast<double>(iterations);
  }
  /// `limit` and its figures, in words.
  [[nodiscard]] std::string describeLimit() const;
};

struct Model;
struct Trace;

/// The loops that run a vector instruction, in the order in which they are written. Throws `OutOfTime`.
[[nodiscard]] std::vector<LoopCost> explainLoops(const Model& model, const Trace& trace,
                                                 const Deadline& deadline);

}  // namespace lanesmith::cost

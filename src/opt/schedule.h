// How the trips of a loop overlap: unroll-and-jam, instruction order and software pipelining.
//
// Between two barriers, two accesses to one byte would be a hazard unless one needs the data of the other. So
// any order that keeps each value before its uses is right, and only a loop with a barrier needs more care.
#pragma once

#include <compare>
#include <functional>
#include <map>

#include "opt/nest.h"

namespace lanesmith::opt {

/// Roughly the cycles from the start of an instruction to the start of one that uses its result.
using Latency = std::function<int(const OpInfo&)>;

/// The order of the stages in one step of a pipeline.
enum class StageOrder : uint8_t { LastFirst, FirstFirst, Interleaved };

/// The longest chain of dependent instructions in a trip has this length on the scale of `Schedule::cuts`.
inline constexpr int kCutScale = 24;

struct Schedule {
  int factor = 1;         ///< How many trips are jammed into one.
  std::vector<int> cuts;  ///< Where each later stage of the pipeline starts, in rising order.
  StageOrder stageOrder = StageOrder::LastFirst;
  bool byTime =
      false;  ///< Instructions stand in the order in which they can start, and not as they were written.

  auto operator<=>(const Schedule&) const = default;
};

/// By the label of the loop. `kNoLabel` orders a nest that has no loops: by `startTimes`, or else by
/// `latestTimes`.
using Schedules = std::map<int64_t, Schedule>;

/// A scheduled loop runs only the trips whose tail masks are full, and a copy of the old loop runs the rest.
/// Returns false, and leaves the nest unusable, if some loop cannot have its schedule.
[[nodiscard]] bool applySchedules(LoopNest& nest, const Schedules& schedules, const Latency& latency);

/// `loop` with `factor` trips side by side in each of its `trips`. Its inner loops are fused. Throws
/// `NoMatch`.
[[nodiscard]] Statement jammed(LoopNest& nest, const Statement& loop, int factor, const Index& trips);

/// When each statement of a straight body should start. What only feeds others starts as late as it can.
[[nodiscard]] std::vector<int> startTimes(const Block& body, const Latency& latency);
/// The last at which each may start without delaying the end, which is at 0.
[[nodiscard]] std::vector<int> latestTimes(const Block& body, const Latency& latency);

/// Sorts each straight part of the body of `loop` by `priorities`, as far as dependences and registers allow.
void reorder(Statement& loop, const std::vector<int>& priorities);

struct Pipelined {
  Values results;
  Index trips;  ///< How many of the loop's trips it covers.
};

/// Appends a prologue, a kernel and an epilogue for the straight body of `loop`. The kernel is unrolled until
/// no value needs to be copied from one register to another. Throws `NoMatch`.
[[nodiscard]] Pipelined pipeline(LoopNest& nest, const Statement& loop, std::vector<int> stages,
                                 StageOrder order, Block& block);

}  // namespace lanesmith::opt

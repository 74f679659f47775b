// Searches a schedule for each loop of a nest, one loop at a time.
#pragma once

#include "opt/capability.h"
#include "opt/judge.h"

namespace lanesmith::opt {

enum class Effort : uint8_t {
  Sample,  ///< A few schedules of each kind: enough to compare two nests.
  Full,
};

struct Tuned {
  Schedules schedules;
  LoopNest nest;  ///< With the schedules applied.
  Score score;
};

/// None if the nest does not fit the machine under any schedule that was tried.
[[nodiscard]] std::optional<Tuned> tune(const Judge& judge, const LoopNest& nest, Capabilities enabled,
                                        Effort effort);

/// None if some loop cannot have its schedule.
[[nodiscard]] std::optional<LoopNest> scheduled(const Judge& judge, LoopNest nest,
                                                const Schedules& schedules);

}  // namespace lanesmith::opt

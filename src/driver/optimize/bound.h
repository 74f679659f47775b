#pragma once

#include <span>

#include "driver/optimize/planner.h"
#include "driver/optimize/workbench.h"

namespace lanesmith::driver {

/// The cycles that any lowering of a site keeps its busiest unit for, with the arguments that the cost model
/// takes. 0 where its length or its number of executions is not known.
[[nodiscard]] double portBound(const lift::Analysis& analysis, std::span<const Planner> planners,
                               const cost::Options& options);

}  // namespace lanesmith::driver

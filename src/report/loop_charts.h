#pragma once

#include "report/figures.h"

namespace lanesmith::report {

/// For each of `costs`: a table of its loops, and the timeline of a steady iteration.
[[nodiscard]] Html loopCharts(std::span<const NamedCost> costs);

}  // namespace lanesmith::report

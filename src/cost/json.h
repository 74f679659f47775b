#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cost/cost.h"

namespace lanesmith::cost {

/// `cycles`, `scenarios`, `lower_bound`, `bottleneck`, `instructions`, `units` (busy cycles) and `notes`.
[[nodiscard]] nlohmann::ordered_json toJson(const Cost& cost);

}  // namespace lanesmith::cost

#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cost/cost.h"

namespace lanesmith::cost {

/// `cycles`, `scenarios`, `lower_bound`, `bottleneck`, `lower_bounds` (by scenario), `instructions`, `units`
/// (busy cycles), `notes` and `loops`.
[[nodiscard]] nlohmann::ordered_json toJson(const Cost& cost);

struct Comparison;
/// `mean_absolute_error`, `points`, `errors` (by scenario or fit, then by group and platform), `pairs` and
/// `parameters`.
[[nodiscard]] nlohmann::ordered_json toJson(const Comparison& comparison);

}  // namespace lanesmith::cost

#pragma once

#include "cost/trace.h"

namespace lanesmith::cost {

struct Bound {
  Use use{};
  int64_t cycles = 0;  ///< No schedule of the same instructions takes fewer.
};

/// The larger of the critical path and, over the units, the time until a unit can first start, plus its work,
/// plus the least time from its last start to the exit.
[[nodiscard]] Bound lowerBound(const Model& model, const Scope& scope);

}  // namespace lanesmith::cost

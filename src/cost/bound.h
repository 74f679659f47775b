#pragma once

#include "cost/trace.h"

namespace lanesmith::cost {

struct Bound {
  Use use{};
  int64_t cycles = 0;  ///< No schedule of the same instructions in the same loops takes fewer.
};

/// The largest of these:
///  - the critical path, which follows every recurrence through all its iterations, and passes through loop
///    set-up and barriers;
///  - for each unit, the time until it can first start, plus its work, plus the least time from its last
///  start
///    to the exit;
///  - likewise for the in-flight limit, under which an instruction holds a place for its whole latency.
[[nodiscard]] Bound lowerBound(const Model& model, const Scope& scope);

}  // namespace lanesmith::cost

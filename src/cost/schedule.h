#pragma once

#include "cost/trace.h"

namespace lanesmith::cost {

/// The cycles of `scope` from entry to exit, on a machine that dispatches in order and starts out of order.
/// Throws `OutOfTime`.
[[nodiscard]] int64_t schedule(const Model& model, const Scope& scope, const Deadline& deadline = {});

}  // namespace lanesmith::cost

#pragma once

#include "cost/trace.h"

namespace lanesmith::cost {

/// The cycles of `scope` from entry to exit, on a machine that dispatches in order and starts out of order.
/// Throws `OutOfTime`.
[[nodiscard]] int64_t schedule(const Model& model, const Scope& scope, const Deadline& deadline = {});

struct Times {
  int64_t dispatch = 0;
  int64_t start = 0;
  int64_t completion = 0;
};

/// The same schedule, step by step.
[[nodiscard]] std::vector<Times> timesOf(const Model& model, const Scope& scope,
                                         const Deadline& deadline = {});

}  // namespace lanesmith::cost

// The values of the integer arguments at which a kernel is costed.
#pragma once

#include "cost/cost.h"

namespace lanesmith::cost {

/// A value for each argument of `function`. Adds a note for each one that had to be guessed.
[[nodiscard]] std::vector<int64_t> chooseScalars(const ir::Function& function, const Options& options,
                                                 std::vector<std::string>& notes);

/// `options` with a single value for every integer argument, such that `program`, which may be logical, fits
/// in the Unified Buffer. Kernels that are compared must be costed under the same result. Throws `OutOfTime`.
[[nodiscard]] Options withSizes(const Timing& timing, const exec::Program& program, Options options);

}  // namespace lanesmith::cost

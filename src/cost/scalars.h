#pragma once

#include "cost/cost.h"

namespace lanesmith::cost {

/// A value for each argument of `function`. Adds a note for each one that had to be guessed.
[[nodiscard]] std::vector<int64_t> chooseScalars(const ir::Function& function, const Options& options,
                                                 std::vector<std::string>& notes);

}  // namespace lanesmith::cost

#pragma once

#include "prove/diagnose/lint.h"

namespace lanesmith::prove {

/// The unit has four align registers for unaligned loads and four for stores, and they cannot spill.
[[nodiscard]] std::vector<Finding> tooManyStreams(const ir::Function& function);

}  // namespace lanesmith::prove

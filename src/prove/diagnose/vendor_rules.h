// What the vendor's compiler refuses in a vector function, and what its guide advises against.
#pragma once

#include "prove/diagnose/lint.h"

namespace lanesmith::prove {

/// The reader's remarks, too many unaligned streams, costly scalar work in loops, and a stale AR.
[[nodiscard]] std::vector<Finding> vendorRules(const ir::Function& function);

}  // namespace lanesmith::prove

// Tells the scalars that are sizes from those that are data.
#pragma once

#include <set>

#include "ir/program.h"

namespace lanesmith::ir {

/// The integers and pointers that may decide an address, a mask, a branch or the trips of a loop.
[[nodiscard]] std::set<ValueId> steeringValues(const Function& function);

}  // namespace lanesmith::ir

#pragma once

#include "ir/program.h"

namespace lanesmith::ir {

/// Removes the unused constants, index arithmetic, pointers and casts that a translation leaves behind. No op
/// that could fault, or that costs a cycle of the vector unit, is removed.
void removeDeadScaffolding(Function& function);

}  // namespace lanesmith::ir

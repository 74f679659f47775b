#pragma once

#include "ir/program.h"

namespace lanesmith::front::cce {

/// Removes the scalar ops, casts and carried values that nothing uses. Every instruction that the author
/// wrote stays.
void removeDeadCode(ir::Function& function);

}  // namespace lanesmith::front::cce

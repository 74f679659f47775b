#pragma once

#include <span>

#include "exec/execute.h"

namespace lanesmith::prove {

/// Executions treat bytes of different frames as different bytes, and let one period stand for all. Both are
/// right if no store can meet an access of another frame or another period. This checks that over the
/// accesses of all `outcomes` together, and throws `exec::Undecided` where it may not hold.
void requireSeparate(std::span<const exec::Outcome* const> outcomes);

}  // namespace lanesmith::prove

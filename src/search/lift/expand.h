#pragma once

#include "ir/program.h"

namespace lanesmith::lift {

/// Restates in other logical ops those that no one instruction computes, and gives each mask the lane width
/// of the op that takes it.
[[nodiscard]] ir::Function expandLogicalOps(ir::Function function);

}  // namespace lanesmith::lift

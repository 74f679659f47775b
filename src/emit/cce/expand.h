#pragma once

#include "ir/program.h"

namespace lanesmith::emit::cce {

/// Replaces the ops that are VPTO's shorthand, such as `mte_gm_ub`, by those that have an intrinsic.
[[nodiscard]] ir::Function expandShorthand(ir::Function function);

}  // namespace lanesmith::emit::cce

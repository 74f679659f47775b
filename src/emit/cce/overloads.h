// Makes each op one that the vendor's libraries call: by casting registers and pointers, or as other ops.
#pragma once

#include "front/cce/intrinsics.h"
#include "ir/program.h"

namespace lanesmith::emit::cce {

/// The intrinsic that spells `op`: if it can be, one that has an overload for its types. Or null.
[[nodiscard]] const front::cce::Intrinsic* intrinsicFor(const ir::Function& function, const ir::Op& op);

/// Throws a located `Error` for an op that has no such form, unless the function was written in CCE.
[[nodiscard]] ir::Function fitOverloads(ir::Function function);

}  // namespace lanesmith::emit::cce

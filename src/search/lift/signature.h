// Functions that take or give logical vectors.
#pragma once

#include "ir/program.h"

namespace lanesmith::lift {

[[nodiscard]] bool hasLogicalSignature(const ir::Function& function);

/// `function` with the registers of its layout in place of each logical vector of its signature. Its whole
/// body lies in one vector scope, the return too, so that it can be lifted. Throws a located `Error`.
[[nodiscard]] ir::Function lowerSignature(ir::Function function);

/// Takes that scope away again.
void openScope(ir::Function& function);

}  // namespace lanesmith::lift

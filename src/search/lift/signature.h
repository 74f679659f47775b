// Functions on registers, and the ops between those and logical vectors or masks.
#pragma once

#include "ir/builder.h"

namespace lanesmith::lift {

[[nodiscard]] bool hasLogicalSignature(const ir::Function& function);

/// `function` with the registers of its layout in place of each logical value of its signature. Its whole
/// body lies in one vector scope, the return too, so that it can be lifted. Throws a located `Error`.
[[nodiscard]] ir::Function lowerSignature(ir::Function function);

/// If `op` packs or unpacks a logical vector, writes it as a shuffle at the edge of a chain.
[[nodiscard]] bool expandPacking(ir::Builder& builder, const ir::Op& op);

/// Takes that scope away again.
void openScope(ir::Function& function);

}  // namespace lanesmith::lift

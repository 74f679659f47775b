#pragma once

#include "front/mlir/ascendnpu/lowering.h"

namespace lanesmith::front::mlir::ascendnpu {

/// Settles the values that no op defines, once dead ops are gone. A size of a memref argument that is still
/// used becomes a further argument. Any other that is still used is an `Error`, and so is an unknown offset
/// that does not cancel.
void settlePlaceholders(ir::Function& function, const Facts& facts);

}  // namespace lanesmith::front::mlir::ascendnpu

#pragma once

#include "front/mlir/ascendnpu/lowering.h"

namespace lanesmith::front::mlir::ascendnpu {

/// Undoes the compiler's ave-plt-to-pltm. Where a `pltm` is given a loop's own counter and bound, and the
/// loop goes by whole vectors, it is the `plt` of what is left: a form that the prover can follow for any
/// bound. The two part only after 65,536 trips, which is more than a hardware loop can count.
void simplifyLoopMasks(ir::Function& function, const Facts& facts);

}  // namespace lanesmith::front::mlir::ascendnpu

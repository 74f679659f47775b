#pragma once

#include "ir/program.h"

namespace lanesmith::front::mlir::ascendnpu {

/// Logical ops reach memory in program order; the compiler's ave-process-membar sees to that later. This puts
/// a `mem_bar` where a buffer is read after it was written, and between loops that share a buffer that one of
/// them writes. It does not order the trips of one loop.
void orderAccesses(ir::Function& function);

}  // namespace lanesmith::front::mlir::ascendnpu

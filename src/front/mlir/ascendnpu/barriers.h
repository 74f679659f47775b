#pragma once

#include "ir/program.h"

namespace lanesmith::front::mlir::ascendnpu {

/// Logical ops reach memory in program order; the compiler sees to that with barriers. This puts a `mem_bar`
/// where a buffer is read after it was written, between loops that share a buffer that one of them writes,
/// and between the trips of a loop that all store to one place. It orders the trips of no other loop.
void orderAccesses(ir::Function& function);

}  // namespace lanesmith::front::mlir::ascendnpu

#pragma once

#include "ir/program.h"

namespace lanesmith::emit {

/// `function` in ops of AscendNPU IR, with no vector scopes. Each pointer is then a memref, with its type in
/// `ValueInfo::memref`, and each integer is signless.
[[nodiscard]] ir::Function inAveOps(const ir::Function& function);

}  // namespace lanesmith::emit

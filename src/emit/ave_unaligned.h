// Unaligned loads and stores in AscendNPU IR, which marks each access and has no streams.
#pragma once

#include "emit/ave_values.h"

namespace lanesmith::emit {

/// Each load or store of a stream becomes an access of its own, which the compiler opens and closes.
void translateUnalignedAccess(const ir::Function& original, const ir::Op& op, AveValues& values,
                              ir::Builder& builder);

}  // namespace lanesmith::emit

#pragma once

#include "emit/ave_values.h"

namespace lanesmith::emit {

/// Appends the `ave` ops for `op`, an instruction of `original`, and binds its results in `values`.
void translateInstruction(const ir::Function& original, const ir::Op& op, AveValues& values,
                          ir::Builder& builder);

}  // namespace lanesmith::emit

#pragma once

#include "front/mlir/dialect.h"
#include "front/mlir/symbols.h"

namespace lanesmith::front::mlir {

/// Builds `function`, with its calls inlined. Checks that each value is defined before its use and has the
/// type that the text gives it, and that control flow is well formed. Whether an op is legal is for the specs
/// to say.
[[nodiscard]] ir::Function translate(const Source& source, const Symbols& symbols, const Definition& function,
                                     Dialect& dialect);

}  // namespace lanesmith::front::mlir

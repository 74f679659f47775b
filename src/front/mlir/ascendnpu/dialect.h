#pragma once

#include <memory>

#include "front/mlir/dialect.h"
#include "front/mlir/outline.h"

namespace lanesmith::front::mlir::ascendnpu {

/// Null unless `function` is written in AscendNPU IR.
[[nodiscard]] std::unique_ptr<Dialect> dialectFor(const Source& source, const Definition& function);

}  // namespace lanesmith::front::mlir::ascendnpu

// The PTO dialect by name. Everything here works whether the dialect is registered or not.
#pragma once

#include "lanesmith/Rules.h"
#include "mlir/IR/Operation.h"

namespace lanesmith {

/// The type that a step's `pattern`, such as `vreg<$to>`, names in `instance`.
mlir::Type typeOf(mlir::MLIRContext* context, llvm::StringRef pattern, const table::Instance& instance);

/// The attributes of `step` in `instance`.
mlir::NamedAttrList attributesOf(mlir::MLIRContext* context, const table::Step& step,
                                 const table::Instance& instance);

/// The attributes and properties of `op`.
mlir::NamedAttrList attributesOf(mlir::Operation* op);

}  // namespace lanesmith

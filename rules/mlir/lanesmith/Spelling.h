// The PTO dialect by name. Everything here works whether the dialect is registered or not.
#pragma once

#include <optional>
#include <string>

#include "lanesmith/Rules.h"
#include "mlir/IR/Operation.h"

namespace lanesmith {

/// The type that a step's `pattern`, such as `vreg<$to>`, names in `instance`.
mlir::Type typeOf(mlir::MLIRContext* context, llvm::StringRef pattern, const table::Instance& instance);

/// The attributes of `step` in `instance`.
mlir::NamedAttrList attributesOf(mlir::MLIRContext* context, const table::Step& step,
                                 const table::Instance& instance);

/// The attributes and properties of `op`, with a `dist` that was left out filled in.
mlir::NamedAttrList attributesOf(mlir::Operation* op);

/// The name of `op`, with `pge` read as `pset`: the two are one function.
std::string nameOf(mlir::Operation* op);

bool isRegister(mlir::Type type);
bool isMask(mlir::Type type);

/// The width of the elements of a register, or of a pointer to the Unified Buffer.
std::optional<int64_t> elementBytes(mlir::Type type);

}  // namespace lanesmith

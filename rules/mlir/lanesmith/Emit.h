// Builds the ops of a rule.
#pragma once

#include "lanesmith/Rules.h"
#include "mlir/IR/Builders.h"

namespace lanesmith {

/// The element `pointer[offset + shift]`.
struct Address {
  mlir::Value pointer;
  mlir::Value offset;  ///< An `index`, or null for 0.
  int64_t shift = 0;
};

/// What a rule works on. Only what its key calls for is read.
struct Operands {
  Address source;
  llvm::SmallVector<mlir::Value> registers;  ///< A source in registers, in PTOAS's order.
  Address result;
  mlir::Value count;  ///< For a prefix mask: an `i32` from 0 to the rule's lanes.
};

/// Inserts the instructions of `rule` and returns the result's registers. Masks and other invariant steps go
/// in front of the `scf.for` loops around the insertion point. The caller answers for `rule.conditions`, as
/// it does by finding the rule with `table::find`.
llvm::SmallVector<mlir::Value> emit(mlir::OpBuilder& builder, mlir::Location location,
                                    const table::Rule& rule, const table::Instance& instance,
                                    const Operands& operands);

}  // namespace lanesmith

// Vector functions in MLIR's own dialects, and casts of whole buffers, as VMI.
#pragma once

#include "front/mlir/ascendnpu/lowering.h"

namespace lanesmith::front::mlir::ascendnpu {

/// Masks, broadcasts, comparisons and arithmetic.
[[nodiscard]] Values lowerElementwise(Lowering& op);

/// `vector.reduction` and `vector.multi_reduction`.
[[nodiscard]] Values lowerReduction(Lowering& op);
/// The loads, stores and transfers of the `vector` dialect.
[[nodiscard]] Values lowerTransfer(Lowering& op);

/// The conversions of the `arith` dialect.
[[nodiscard]] Values lowerConversion(Lowering& op);

/// `hfusion.cast` and `hivm.hir.vcast`: each becomes a vector scope with one loop.
[[nodiscard]] Values lowerBufferCast(Lowering& op);

[[nodiscard]] inline ir::Type logicalMask(int lanes) {
  return {ir::Type::Kind::LogicalMask, ir::Element::I1, lanes};
}
[[nodiscard]] ir::ValueId prefixMask(const Lowering& op, const Index& count, int lanes);
[[nodiscard]] ir::ValueId splat(const Lowering& op, const ir::Type& vector, int64_t bits);
/// A scalar, a vector of one lane, or a vector that already is of `type`.
[[nodiscard]] ir::ValueId broadcast(const Lowering& op, ir::ValueId source, const ir::Type& type);
/// A placeholder for the first element of `vector`.
[[nodiscard]] ir::ValueId scalarFrom(const Lowering& op, ir::ValueId vector);
/// The op of `row`, on `operands` of `type` that are in its order.
[[nodiscard]] ir::ValueId applyRow(const Lowering& op, const ir::ascendnpu::Row& row, Values operands,
                                   const ir::Type& type);

}  // namespace lanesmith::front::mlir::ascendnpu

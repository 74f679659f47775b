// Vector functions in MLIR's own dialects, and casts of whole buffers, as VMI.
#pragma once

#include "front/mlir/ascendnpu/lowering.h"

namespace lanesmith::front::mlir::ascendnpu {

/// Masks, broadcasts, comparisons and arithmetic.
[[nodiscard]] Values lowerElementwise(Lowering& op);

/// The loads, stores and transfers of the `vector` dialect.
[[nodiscard]] Values lowerTransfer(Lowering& op);

/// The conversions of the `arith` dialect.
[[nodiscard]] bool isConversion(std::string_view name);
[[nodiscard]] Values lowerConversion(Lowering& op);

/// `hfusion.cast` and `hivm.hir.vcast`: each becomes a vector scope with one loop.
[[nodiscard]] Values lowerBufferCast(Lowering& op);

[[nodiscard]] inline ir::Type logicalMask(int lanes) {
  return {ir::Type::Kind::LogicalMask, ir::Element::I1, lanes};
}
[[nodiscard]] ir::ValueId prefixMask(const Lowering& op, const Index& count, int lanes);
[[nodiscard]] ir::ValueId splat(const Lowering& op, const ir::Type& vector, int64_t bits);

}  // namespace lanesmith::front::mlir::ascendnpu

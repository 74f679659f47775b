// Memrefs as pointers. However a view was made, an access goes through the pointer that it started from.
#pragma once

#include "front/mlir/ascendnpu/lowering.h"

namespace lanesmith::front::mlir::ascendnpu {

/// The view that is the operand at `position`.
[[nodiscard]] View viewOf(const Lowering& op, size_t position);

/// Whether a size is one that a type leaves open and that the function's caller decides.
[[nodiscard]] bool isCallers(const Lowering& op, const Index& size);

[[nodiscard]] Index product(const Lowering& op, const std::vector<Index>& sizes);

/// An element of a view.
struct Access {
  View view;
  std::vector<Index> indices;
  Index offset;        ///< From `view.base`.
  size_t nextOperand;  ///< The position of the operand after the indices.
};

/// For the operands `%memref[%indices]` that start at `position`.
[[nodiscard]] Access accessAt(const Lowering& op, size_t position);

/// Throws `Error` unless a block of these `sizes` in the view's last dimensions is one run of elements.
void requireConsecutive(const Lowering& op, const View& view, const std::vector<Extent>& sizes);

/// The `memref` ops, and `hivm.hir.pointer_cast`.
[[nodiscard]] Values lowerView(Lowering& op);

}  // namespace lanesmith::front::mlir::ascendnpu

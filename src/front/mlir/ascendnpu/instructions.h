// `ave.hir` ops as VPTO. A vector of any length is a whole register, and a mask all 256 bits, just as
// HIVMAVEToAVEIntrin takes them.
#pragma once

#include "front/mlir/ascendnpu/lowering.h"

namespace lanesmith::front::mlir::ascendnpu {

[[nodiscard]] Values lowerInstruction(Lowering& op);

/// `pge`, `plt`, `pltm` and `preg.cast`.
[[nodiscard]] Values lowerPredicate(Lowering& op);

/// Loads, stores, gathers and barriers.
[[nodiscard]] Values lowerAccess(Lowering& op);

[[nodiscard]] inline int64_t lanesOf(const Shaped& vector) {
  return vector.sizes.empty() ? 1 : vector.sizes.back().value_or(1);
}
/// Whether a vector has fewer lanes than a register, and so may have gaps between them.
[[nodiscard]] inline bool isShort(const Shaped& vector) {
  return lanesOf(vector) * ir::bytes(vector.element) < ir::kRegisterBytes;
}

/// The width of the op's lanes in bits, if the alignment analysis of the compiler's release 1.2 has noted it.
[[nodiscard]] std::optional<int> notedLaneBits(Lowering& op);

/// For an op whose meaning still depends on a layout that a later pass will choose.
[[noreturn]] void refuseEarlyForm(const Lowering& op, std::string_view why);

}  // namespace lanesmith::front::mlir::ascendnpu

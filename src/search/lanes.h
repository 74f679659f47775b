// Sizes and types of lanes, and counts of registers.
#pragma once

#include <bit>

#include "ir/integers.h"
#include "ir/type.h"

namespace lanesmith::search {

/// Pointer arguments are aligned to this, and no access needs more.
using ir::kBlockBytes;

[[nodiscard]] inline int lanesOf(int laneBytes) { return ir::kRegisterBytes / laneBytes; }
[[nodiscard]] inline int log2Of(int powerOfTwo) {
  return std::countr_zero(static_cast<unsigned>(powerOfTwo));
}

[[nodiscard]] inline ir::Element unsignedOf(int laneBytes) {
  return ir::integerOf(8 * laneBytes, ir::Sign::Unsigned);
}
[[nodiscard]] inline ir::Element signlessOf(int laneBytes) {
  return ir::integerOf(8 * laneBytes, ir::Sign::Signless);
}

/// How many registers of each file. The default is what a vector function can use without spilling.
struct RegisterCount {
  int vectors = ir::kVectorRegisters;
  int masks = ir::kAllocatableMaskRegisters;

  [[nodiscard]] bool fits(const RegisterCount& limit) const {
    return vectors <= limit.vectors && masks <= limit.masks;
  }
};

}  // namespace lanesmith::search

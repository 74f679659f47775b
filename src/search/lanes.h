// Sizes and types of lanes, and counts of registers.
#pragma once

#include <array>
#include <bit>

#include "ir/type.h"

namespace lanesmith::search {

/// Pointer arguments are aligned to this, and no access needs more.
inline constexpr int kBlockBytes = 32;

[[nodiscard]] inline int lanesOf(int laneBytes) { return ir::kRegisterBytes / laneBytes; }
[[nodiscard]] inline int log2Of(int powerOfTwo) {
  return std::countr_zero(static_cast<unsigned>(powerOfTwo));
}

[[nodiscard]] inline ir::Element unsignedOf(int laneBytes) {
  using enum ir::Element;
  return std::array{U8, U16, U32, U64}[log2Of(laneBytes)];
}
[[nodiscard]] inline ir::Element signlessOf(int laneBytes) {
  using enum ir::Element;
  return std::array{I8, I16, I32, I64}[log2Of(laneBytes)];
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

// The integer types by their width, and the values that they hold.
#pragma once

#include <bit>
#include <cstdint>

#include "ir/type.h"

namespace lanesmith::ir {

enum class Sign : uint8_t { Signless, Signed, Unsigned };

/// `width` is 1, 8, 16, 32 or 64. One bit is i1 whatever the sign.
[[nodiscard]] inline Element integerOf(int width, Sign sign) {
  if (width == 1) return Element::I1;
  const Element byte = sign == Sign::Signless ? Element::I8
                       : sign == Sign::Signed ? Element::S8
                                              : Element::U8;
  return static_cast<Element>(static_cast<int>(byte) + std::countr_zero(static_cast<unsigned>(width / 8)));
}

/// The low bits of `value` that `type` holds, extended by their sign if it is a signed integer.
[[nodiscard]] inline int64_t wrap(int64_t value, Element type) {
  const int spare = 64 - bits(type);
  const uint64_t high = static_cast<uint64_t>(value) << spare;
  return isSigned(type) ? static_cast<int64_t>(high) >> spare : static_cast<int64_t>(high >> spare);
}

}  // namespace lanesmith::ir

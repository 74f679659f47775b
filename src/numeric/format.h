// How each float type lays out its bits.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/type.h"

namespace lanesmith::numeric {

struct Format {
  enum class Encoding : uint8_t {
    Binary,      ///< Sign, biased exponent and fraction, with subnormals.
    Tapered,     ///< hif8: a prefix says how the other bits divide into exponent and fraction.
    PowerOfTwo,  ///< e8m0: a biased exponent alone.
  };
  ir::Element element;
  Encoding encoding;
  int width;
  int fractionBits;  ///< The most that any value has.
  int minExponent;   ///< Of a normal number.
  int maxExponent;
  uint64_t maxFinite;
  std::optional<uint64_t> infinity;
  std::optional<uint64_t> nan;  ///< The one that `run` produces.

  [[nodiscard]] uint64_t signBit() const {
    return encoding == Encoding::PowerOfTwo ? 0 : uint64_t{1} << (width - 1);
  }
  /// Every value is a multiple of two to this power.
  [[nodiscard]] int leastExponent() const {
    return encoding == Encoding::Binary ? minExponent - fractionBits : minExponent;
  }
};

/// Of a float type; for a packed pair, of one half.
[[nodiscard]] const Format& formatOf(ir::Element element);

/// The one spelling of each number type: signless integers become signed, i1 stays, and bf16x2 becomes bf16.
[[nodiscard]] ir::Element canonical(ir::Element element);

/// Of a canonical type, for the names of functions: `s32`, `e4m3`.
[[nodiscard]] std::string_view shortName(ir::Element element);

}  // namespace lanesmith::numeric

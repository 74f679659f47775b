// HiFloat8, whose precision tapers as the exponent e moves away from 0. After the sign bit come:
//
//   0000 nnn    2^(nnn - 23), or zero for nnn = 0
//   0001 fff    e = 0
//   001 s fff   |e| = 1
//   01 s x fff  |e| = 1x in binary
//   10 s xx ff  |e| = 1xx
//   11 s xxx f  |e| = 1xxx
//
// where s is the sign of e and f a fraction bit.
#pragma once

#include "numeric/number.h"

namespace lanesmith::numeric {

[[nodiscard]] Number decodeHif8(term::Term bits);

/// `number` is normalized, or far below the least hif8.
[[nodiscard]] Rounded roundHif8(const Number& number, const Rounder& rounder);

/// `Rounder::departs` for the constant `bits` of format `from`, by our reading of the rule: the magnitude
/// goes up if the dropped fraction reaches a threshold that is cut from the input's last bits.
[[nodiscard]] bool hybridDeparts(const Format& from, term::Term bits);

}  // namespace lanesmith::numeric

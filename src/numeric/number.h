// A number taken apart, which is what every circuit of this folder computes on.
#pragma once

#include "numeric/format.h"
#include "numeric/operations.h"
#include "term/term.h"

namespace lanesmith::numeric {

/// Wide enough for the difference of any two exponents that occur, those of f64 included.
inline constexpr int kExponentBits = 14;

[[nodiscard]] inline term::Term exponentOf(int value) {
  return term::constant(kExponentBits, static_cast<uint64_t>(value));
}

/// Unless `nan` or `infinite` holds, the magnitude is `significand`, scaled so that its top bit is worth two
/// to the `exponent`. That bit may be 0.
struct Number {
  term::Term nan;
  term::Term infinite;
  term::Term negative;
  term::Term exponent;  ///< Signed.
  term::Term significand;

  [[nodiscard]] term::Term isZero() const;
};

/// A subnormal keeps the least normal exponent, and so has leading zeros.
[[nodiscard]] Number decode(const Format& format, term::Term bits);
[[nodiscard]] Number fromInteger(term::Term bits, bool isSigned);
/// The same number with the top bit of its significand set, unless it is zero.
[[nodiscard]] Number normalize(Number number);

/// A rounded magnitude, without its sign bit. It is meaningless where `overflow` holds.
struct Rounded {
  term::Term magnitude;
  term::Term overflow;
};

struct Rounder {
  Rounding mode = Rounding::NearestEven;
  /// For `Hybrid`: whether an inexact value goes the other way than under `NearestAway`.
  term::Term departs;

  /// Whether to add one to a truncated magnitude, given its last bit, the first bit dropped, and whether any
  /// later bit was set.
  [[nodiscard]] term::Term roundsUp(term::Term negative, term::Term odd, term::Term half,
                                    term::Term sticky) const;
  /// `bits` without its last two, the half and sticky bits, rounded. It is one bit narrower than `bits`.
  [[nodiscard]] term::Term finish(term::Term negative, term::Term bits) const;
};

/// Rounds a finite number, which is normalized unless its exponent is at most the format's least normal one.
[[nodiscard]] Rounded round(const Format& format, const Number& number, const Rounder& rounder);
/// Rounds a finite number to an integer, of whose magnitude it keeps the low `width` bits.
[[nodiscard]] Rounded roundToInteger(int width, const Number& number, const Rounder& rounder);

/// The integer of this sign and magnitude, or the nearer end of its range.
[[nodiscard]] term::Term clampToInteger(ir::Element integer, term::Term negative, const Rounded& value);
[[nodiscard]] term::Term withSign(const Format& format, term::Term negative, term::Term magnitude);
/// The greatest magnitude that is not a NaN: infinity, unless `finite` or the format has none.
[[nodiscard]] term::Term largestMagnitude(const Format& format, bool finite);
[[nodiscard]] term::Term isNan(const Format& format, term::Term bits);

/// `bits` with `count` zeros after it.
[[nodiscard]] term::Term padRight(term::Term bits, int count);
/// The top `width` bits, of which the last also records whether any bit after it was set.
[[nodiscard]] term::Term keepSticky(term::Term bits, int width);
/// Shifts by an unsigned `amount` of any width. The last bit records whether any set bit was lost.
[[nodiscard]] term::Term shiftRightSticky(term::Term bits, term::Term amount);

[[nodiscard]] inline term::Term bit(term::Term bits, int index) { return term::extract(bits, index, 1); }
[[nodiscard]] inline term::Term topBit(term::Term bits) { return bit(bits, bits.width() - 1); }
[[nodiscard]] inline term::Term magnitudeOf(term::Term bits) {
  return term::extract(bits, 0, bits.width() - 1);
}
/// A constant as wide as `model`.
[[nodiscard]] inline term::Term like(term::Term model, uint64_t value) {
  return term::constant(model.width(), value);
}
[[nodiscard]] inline term::Term equals(term::Term bits, uint64_t value) {
  return eq(bits, like(bits, value));
}

}  // namespace lanesmith::numeric

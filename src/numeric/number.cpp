#include "numeric/number.h"

#include <algorithm>
#include <bit>

#include "numeric/hif8.h"
#include "numeric/values.h"

namespace lanesmith::numeric {
namespace {

using term::boolean;
using term::constant;
using term::Term;

Number decodeBinary(const Format& format, Term bits) {
  const Term field = extract(bits, format.fractionBits, format.width - 1 - format.fractionBits);
  const Term subnormal = equals(field, 0);
  return {
      .nan = isNan(format, bits),
      .infinite = format.infinity ? equals(magnitudeOf(bits), *format.infinity) : boolean(false),
      .negative = topBit(bits),
      .exponent =
          zext(ite(subnormal, like(field, 1), field), kExponentBits) + exponentOf(format.minExponent - 1),
      .significand = concat(~subnormal, extract(bits, 0, format.fractionBits)),
  };
}

Rounded roundBinary(const Format& format, const Number& number, const Rounder& rounder) {
  const Term least = exponentOf(format.minExponent);
  const Term subnormal = slt(number.exponent, least);
  const Term bits = shiftRightSticky(keepSticky(number.significand, format.fractionBits + 3),
                                     ite(subnormal, least - number.exponent, exponentOf(0)));
  // The hidden bit adds the last 1 to the biased exponent, and a carry out of the fraction adds another.
  const Term field = ite(subnormal | equals(number.significand, 0), exponentOf(0), number.exponent - least);
  const Term code = padRight(zext(field, format.width - format.fractionBits), format.fractionBits) +
                    zext(rounder.finish(number.negative, bits), format.width);
  const Term huge = slt(exponentOf(format.maxExponent - format.minExponent), field);
  return {magnitudeOf(code), huge | ult(like(code, format.maxFinite), code)};
}

Rounded roundPowerOfTwo(const Format& format, const Number& number, const Rounder& rounder) {
  const Term carry = topBit(rounder.finish(boolean(false), keepSticky(number.significand, 3)));
  const Term code = number.exponent + zext(carry, kExponentBits) - exponentOf(format.minExponent);
  const Term tiny = equals(number.significand, 0) | topBit(code);
  return {zext(ite(tiny, exponentOf(0), code), format.width),
          ~tiny & ult(like(code, format.maxFinite), code)};
}

/// An unsigned `amount` as a shift count for `width` bits.
Term shiftCount(Term amount, int width) {
  const Term limit = like(amount, static_cast<uint64_t>(width));
  const int countBits = static_cast<int>(std::bit_width(static_cast<unsigned>(width)));
  return zext(zext(ite(ult(amount, limit), amount, limit), countBits), width);
}

}  // namespace

Term Number::isZero() const { return ~nan & ~infinite & equals(significand, 0); }

Number decode(const Format& format, Term bits) {
  if (format.encoding == Format::Encoding::Binary) return decodeBinary(format, bits);
  if (format.encoding == Format::Encoding::Tapered) return decodeHif8(bits);
  return {isNan(format, bits), boolean(false), boolean(false),
          zext(bits, kExponentBits) + exponentOf(format.minExponent), boolean(true)};
}

Number fromInteger(Term bits, bool isSigned) {
  const Term negative = isSigned ? topBit(bits) : boolean(false);
  return {boolean(false), boolean(false), negative, exponentOf(bits.width() - 1),
          ite(negative, like(bits, 0) - bits, bits)};
}

Number normalize(Number number) {
  const int width = number.significand.width();
  Term leadingZeros = boolean(false);
  for (int step = static_cast<int>(std::bit_floor(static_cast<unsigned>(width - 1))); step > 0; step /= 2) {
    const Term empty = equals(extract(number.significand, width - step, step), 0);
    number.significand =
        ite(empty, padRight(extract(number.significand, 0, width - step), step), number.significand);
    leadingZeros = concat(leadingZeros, empty);
  }
  number.exponent = number.exponent - zext(leadingZeros, kExponentBits);
  return number;
}

Term Rounder::roundsUp(Term negative, Term odd, Term half, Term sticky) const {
  switch (mode) {
    case Rounding::NearestEven: return half & (sticky | odd);
    case Rounding::NearestAway: return half;
    case Rounding::Floor: return (half | sticky) & negative;
    case Rounding::Ceiling: return (half | sticky) & ~negative;
    case Rounding::Odd: return (half | sticky) & ~odd;
    case Rounding::Hybrid: return (half | sticky) & (half ^ departs);
    case Rounding::Zero: break;
  }
  return boolean(false);
}

Term Rounder::finish(Term negative, Term bits) const {
  const int width = bits.width() - 1;
  const Term up = roundsUp(negative, bit(bits, 2), bit(bits, 1), bit(bits, 0));
  return zext(extract(bits, 2, width - 1), width) + zext(up, width);
}

Rounded round(const Format& format, const Number& number, const Rounder& rounder) {
  if (format.encoding == Format::Encoding::Binary) return roundBinary(format, number, rounder);
  if (format.encoding == Format::Encoding::Tapered) return roundHif8(number, rounder);
  return roundPowerOfTwo(format, number, rounder);
}

Rounded roundToInteger(int width, const Number& number, const Rounder& rounder) {
  const int precision = number.significand.width();
  const int wide = std::max(width, precision + 1);
  const Term scale = number.exponent - exponentOf(precision - 1);
  const Term fractional = shiftRightSticky(padRight(number.significand, 2), exponentOf(0) - scale);
  const Term magnitude = ite(topBit(scale), zext(rounder.finish(number.negative, fractional), wide),
                             shl(zext(number.significand, wide), shiftCount(scale, wide)));
  const Term huge = sle(exponentOf(width), number.exponent) & ~equals(number.significand, 0);
  return {zext(magnitude, width), huge | ult(like(magnitude, term::lowBits(width)), magnitude)};
}

Term clampToInteger(ir::Element integer, Term negative, const Rounded& value) {
  const Term limit =
      ite(negative, like(value.magnitude, lowest(integer)), like(value.magnitude, highest(integer)));
  const Term magnitude = ite(value.overflow | ult(limit, value.magnitude), limit, value.magnitude);
  return ite(negative, like(magnitude, 0) - magnitude, magnitude);
}

Term withSign(const Format& format, Term negative, Term magnitude) {
  if (format.encoding == Format::Encoding::PowerOfTwo) return magnitude;
  // hif8 spends the pattern of -0 on its NaN.
  if (format.encoding == Format::Encoding::Tapered) negative = negative & ~equals(magnitude, 0);
  return concat(negative, magnitude);
}

Term largestMagnitude(const Format& format, bool finite) {
  return constant(format.signBit() == 0 ? format.width : format.width - 1,
                  finite ? format.maxFinite : format.infinity.value_or(format.maxFinite));
}

Term isNan(const Format& format, Term bits) {
  if (!format.nan) return boolean(false);
  if (format.encoding != Format::Encoding::Binary) return equals(bits, *format.nan);
  return ult(largestMagnitude(format, false), magnitudeOf(bits));
}

Term padRight(Term bits, int count) { return count == 0 ? bits : concat(bits, constant(count, 0)); }

Term keepSticky(Term bits, int width) {
  const int dropped = bits.width() - width;
  if (dropped <= 0) return padRight(bits, -dropped);
  return concat(extract(bits, dropped + 1, width - 1), ~equals(extract(bits, 0, dropped + 1), 0));
}

Term shiftRightSticky(Term bits, Term amount) {
  const Term count = shiftCount(amount, bits.width());
  const Term lost = bits & ~shl(~like(bits, 0), count);
  return lshr(bits, count) | zext(~equals(lost, 0), bits.width());
}

}  // namespace lanesmith::numeric

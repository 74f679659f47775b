#include "numeric/ieee.h"

namespace lanesmith::numeric {
namespace {

using term::Term;

/// Normalized, and `width` wide. Zero gets an exponent below any other, so that exponents order magnitudes.
Number comparable(const Number& number, int width) {
  Number result = normalize(number);
  result.significand = padRight(result.significand, width - result.significand.width());
  result.exponent =
      ite(equals(number.significand, 0), exponentOf(-(1 << (kExponentBits - 2))), result.exponent);
  return result;
}

}  // namespace

Number product(const Number& a, const Number& b) {
  const int width = a.significand.width() + b.significand.width();
  const Term nan = a.nan | b.nan | (a.infinite & b.isZero()) | (b.infinite & a.isZero());
  return {nan, ~nan & (a.infinite | b.infinite), a.negative ^ b.negative,
          a.exponent + b.exponent + exponentOf(1), zext(a.significand, width) * zext(b.significand, width)};
}

Number sum(const Number& a, const Number& b) {
  const Term swap =
      slt(a.exponent, b.exponent) | (eq(a.exponent, b.exponent) & ult(a.significand, b.significand));
  const Term exponent = ite(swap, b.exponent, a.exponent);
  // One bit above for the carry, and guard, round and sticky bits below.
  const auto widen = [](Term significand) { return zext(padRight(significand, 3), significand.width() + 4); };
  const Term larger = widen(ite(swap, b.significand, a.significand));
  const Term smaller = shiftRightSticky(widen(ite(swap, a.significand, b.significand)),
                                        exponent - ite(swap, a.exponent, b.exponent));
  const Term opposed = a.negative ^ b.negative;
  const Term total = ite(opposed, larger - smaller, larger + smaller);

  const Term nan = a.nan | b.nan | (a.infinite & b.infinite & opposed);
  const Term finiteSign = ite(equals(total, 0), a.negative & b.negative, ite(swap, b.negative, a.negative));
  const Term negative = ite(a.infinite, a.negative, ite(b.infinite, b.negative, finiteSign));
  return normalize({nan, ~nan & (a.infinite | b.infinite), negative, exponent + exponentOf(1), total});
}

Number productSum(const Number& a, const Number& b, const Number& c) {
  const Number exact = product(a, b);
  const int width = exact.significand.width();
  return sum(comparable(exact, width), comparable(c, width));
}

}  // namespace lanesmith::numeric

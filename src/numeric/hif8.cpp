#include "numeric/hif8.h"

#include <array>

namespace lanesmith::numeric {
namespace {

using term::constant;
using term::Term;

/// The encodings whose |e| has `digits` binary digits.
struct Band {
  int digits;
  uint64_t prefix;
  int prefixBits;

  [[nodiscard]] constexpr int fractionBits() const { return 7 - prefixBits - digits; }
};

constexpr auto kBands =
    std::to_array<Band>({{0, 0b0001, 4}, {1, 0b001, 3}, {2, 0b01, 2}, {3, 0b10, 2}, {4, 0b11, 2}});
constexpr int kDenormalBias = 23;

const Format& hif8() { return formatOf(ir::Element::HiF8); }

Term absolute(Term exponent) { return ite(topBit(exponent), exponentOf(0) - exponent, exponent); }

/// How many of a normalized significand's top four bits hif8 has no room for at this exponent.
Term droppedBits(Term exponent) {
  Term dropped = exponentOf(3);
  for (auto band = kBands.rbegin(); band != kBands.rend(); ++band) {
    dropped = ite(ult(absolute(exponent), exponentOf(1 << band->digits)),
                  exponentOf(3 - band->fractionBits()), dropped);
  }
  const Term shortfall = exponentOf(hif8().minExponent) - exponent;
  return ite(topBit(shortfall), dropped, exponentOf(3) + shortfall);
}

/// The seven bits after the sign, for an exponent in range and three fraction bits.
Term pack(Term exponent, Term fraction) {
  const Term size = absolute(exponent);
  Term code = zext(exponent + exponentOf(kDenormalBias), 7);
  for (auto band = kBands.rbegin(); band != kBands.rend(); ++band) {
    Term head = constant(band->prefixBits, band->prefix);
    if (band->digits > 0) head = concat(head, topBit(exponent));
    if (band->digits > 1) head = concat(head, extract(size, 0, band->digits - 1));
    code = ite(ult(size, exponentOf(1 << band->digits)),
               concat(head, extract(fraction, 3 - band->fractionBits(), band->fractionBits())), code);
  }
  return code;
}

}  // namespace

Number decodeHif8(Term bits) {
  const Term code = extract(bits, 0, 7);
  Term exponent = zext(extract(bits, 0, 3), kExponentBits) - exponentOf(kDenormalBias);
  Term fraction = constant(3, 0);
  for (const Band& band : kBands) {
    const int fractionBits = band.fractionBits();
    const Term matches = equals(extract(code, 7 - band.prefixBits, band.prefixBits), band.prefix);
    Term value = exponentOf(0);
    if (band.digits > 0) {
      const Term field = zext(extract(code, fractionBits, band.digits), kExponentBits);
      const Term size = field | exponentOf(1 << (band.digits - 1));
      value = ite(bit(field, band.digits - 1), exponentOf(0) - size, size);
    }
    exponent = ite(matches, value, exponent);
    fraction = ite(matches, padRight(extract(code, 0, fractionBits), 3 - fractionBits), fraction);
  }
  return {isNan(hif8(), bits), equals(code, *hif8().infinity), topBit(bits), exponent,
          concat(~equals(code, 0), fraction)};
}

Rounded roundHif8(const Number& number, const Rounder& rounder) {
  const Term dropped = droppedBits(number.exponent);
  const Term bits = shiftRightSticky(keepSticky(number.significand, 6), dropped);
  Rounder tapered = rounder;
  if (rounder.mode == Rounding::Hybrid) tapered.departs = rounder.departs & ~equals(dropped, 0);
  const Term kept = tapered.finish(number.negative, bits);

  const Term least = exponentOf(hif8().minExponent);
  const Term tiny = slt(number.exponent, least);
  const Term restored = ite(tiny, constant(5, 0), shl(kept, zext(dropped, 5)));
  const Term exponent = ite(tiny, least, number.exponent + zext(topBit(restored), kExponentBits));
  const Term zero = equals(kept, 0);
  const Term code = ite(zero, constant(7, 0), pack(exponent, extract(restored, 0, 3)));
  return {code, ~zero & (slt(exponentOf(hif8().maxExponent), exponent) | equals(code, *hif8().infinity))};
}

bool hybridDeparts(const Format& from, Term bits) {
  const Number number = normalize(decode(from, bits));
  const auto kept = 4 - static_cast<int64_t>(droppedBits(number.exponent).value());
  if (kept < 0) return false;
  const uint64_t lost = number.significand.value() << (64 - number.significand.width()) << kept;
  const bool up = from.width >= 32 ? lost >> (64 - 14) >= (bits.value() & term::lowBits(14))
                                   : lost >> (64 - 2) >= ((bits.value() & 1) << 1 | 1);
  return up != (lost >> 63 != 0);
}

}  // namespace lanesmith::numeric

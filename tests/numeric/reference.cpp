#include "reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "term/pool.h"

namespace lanesmith::testing {
namespace {

using ir::Element;
using numeric::Operation;
using numeric::Overflow;
using numeric::Rounding;

static_assert(std::numeric_limits<Real>::digits >= 64);
constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();

constexpr Real kWholeOnly = 1 / std::numeric_limits<Real>::epsilon();

struct Shape {
  int width;
  int fraction;
  int bias;
  Real largest;
  Real beyond;  ///< What lies past `largest`: infinity, NaN, or nothing but `largest` itself.
};

Shape shapeOf(Element element) {
  switch (element) {
    case Element::F16: return {16, 10, 15, 65504, kInfinity};
    case Element::BF16: return {16, 7, 127, 0x1.fep127L, kInfinity};
    case Element::F32: return {32, 23, 127, std::numeric_limits<float>::max(), kInfinity};
    case Element::F64: return {64, 52, 1023, std::numeric_limits<double>::max(), kInfinity};
    case Element::E4M3: return {8, 3, 7, 448, kNan};
    case Element::E5M2: return {8, 2, 15, 57344, kInfinity};
    case Element::F4E1M2x2: return {4, 2, 1, 1.75, 1.75};
    case Element::F4E2M1x2: return {4, 1, 1, 6, 6};
    case Element::HiF8: return {8, 3, 0, 32768, kInfinity};
    default: return {8, 0, 127, 0x1p127L, kNan};
  }
}

int widthOf(Element element) { return isInteger(element) ? ir::bits(element) : shapeOf(element).width; }

Real scaled(Real x, int power) {
  // The library's function is slow, and needed only for f64.
  if (std::abs(power) > 1000) return std::ldexp(x, power);
  return x * std::bit_cast<double>(static_cast<uint64_t>(power + 1023) << 52);
}

int hif8Fraction(int exponent) {
  const int size = std::abs(exponent);
  return size <= 3 ? 3 : size <= 7 ? 2 : size <= 15 ? 1 : 0;
}

/// The codes count through the exponents in this order, and through the fractions of each.
std::vector<Real> hif8Magnitudes() {
  std::vector<Real> values{0};
  const auto addExponent = [&](int exponent) {
    const int steps = 1 << hif8Fraction(exponent);
    for (int step = 0; step < steps; ++step) values.push_back(scaled(1 + Real(step) / steps, exponent));
  };
  for (int exponent = -22; exponent <= -16; ++exponent) addExponent(exponent);
  addExponent(0);
  for (const int first : {1, 2, 4, 8}) {
    for (const int sign : {1, -1}) {
      for (int size = first; size < 2 * first; ++size) addExponent(sign * size);
    }
  }
  return values;
}

Real roundToWhole(Real x, Rounding rounding) {
  const Real size = std::abs(x);
  if (!(size < 0x1p63L)) return x;
  // Beside `kWholeOnly` there is no room for a fraction, so the sum rounds to nearest even.
  const Real nearest = (size + kWholeOnly) - kWholeOnly;
  const Real below = nearest > size ? nearest - 1 : nearest;
  const bool inexact = below != size;
  const auto goesUp = [&] {
    switch (rounding) {
      case Rounding::NearestEven: return nearest > size;
      case Rounding::Floor: return inexact && x < 0;
      case Rounding::Ceiling: return inexact && x > 0;
      case Rounding::Zero: return false;
      case Rounding::Odd: return inexact && static_cast<uint64_t>(below) % 2 == 0;
      default: return size - below >= 0.5L;
    }
  };
  return std::copysign(goesUp() ? below + 1 : below, x);
}

/// Hybrid rounding of a `from` with these bits: up if the dropped fraction reaches the threshold.
Real roundHybrid(Real x, Element from, uint64_t bits) {
  const Real dropped = std::abs(x - std::trunc(x));
  const Real threshold = from == Element::F32 ? Real(bits % 16384) / 16384 : bits % 2 == 0 ? 0.25L : 0.75L;
  return std::trunc(x) + (dropped > 0 && dropped >= threshold ? std::copysign(1, x) : 0);
}

Real toFloat(Real x, const Cast& cast, uint64_t bits = 0) {
  const Shape shape = shapeOf(cast.to);
  const bool isHif8 = cast.to == Element::HiF8;
  const bool saturates = shape.width == 4 || (shape.width < 32 && cast.overflow != Overflow::NoSaturate);
  if (std::isnan(x))
    return saturates && (cast.overflow != Overflow::SaturateKeepsNan || shape.width == 4) ? 0 : kNan;
  if (std::isfinite(x) && x != 0) {
    const int exponent = std::ilogb(x);
    const int quantum = isHif8 ? std::max(exponent, -22) - hif8Fraction(exponent)
                               : std::max(exponent, 1 - shape.bias) - shape.fraction;
    const bool hybrid =
        isHif8 && cast.rounding == Rounding::Hybrid && std::abs(exponent) > 3 && exponent >= -23;
    const Real steps = scaled(x, -quantum);
    x = scaled(hybrid ? roundHybrid(steps, cast.from, bits) : roundToWhole(steps, cast.rounding), quantum);
  }
  if (std::abs(x) > shape.largest) return std::copysign(saturates ? shape.largest : shape.beyond, x);
  return isHif8 && x == 0 ? 0 : x;
}

Real toInteger(Real x, const Cast& cast) {
  if (std::isnan(x)) return 0;
  const Real modulus = scaled(1, ir::bits(cast.to));
  const Real least = isUnsigned(cast.to) ? 0 : -modulus / 2;
  const bool widens = isInteger(cast.from) && ir::bits(cast.to) > ir::bits(cast.from);
  Real whole = std::isinf(x) ? x : roundToWhole(x, cast.rounding);
  if (std::isinf(x) || widens || cast.overflow != Overflow::NoSaturate) {
    return std::clamp(whole, least, least + (modulus - 1)) + 0;
  }
  whole = std::fmod(whole, modulus);
  return whole + (whole < least ? modulus : whole > least + (modulus - 1) ? -modulus : 0);
}

/// `a + b`, moved a little towards the exact sum where a double cannot hold that: enough to settle any tie.
Real almostExactSum(double a, double b) {
  const double sum = a + b;
  const double part = sum - a;
  const double error = (a - (sum - part)) + (b - part);
  return !std::isfinite(sum) || error == 0 ? sum : sum + std::copysign(scaled(sum, -60), Real(error));
}

Real compute(Operation operation, double a, double b, double c) {
  const bool unordered = std::isnan(a) || std::isnan(b);
  const bool below = a < b || (a == b && std::signbit(a));
  switch (operation) {
    case Operation::Add: return almostExactSum(a, b);
    case Operation::Subtract: return almostExactSum(a, -b);
    case Operation::Multiply: return a * b;
    case Operation::MultiplyAdd: return almostExactSum(a * b, c);
    case Operation::Minimum: return unordered ? kNan : below ? a : b;
    case Operation::Maximum: return unordered ? kNan : below ? b : a;
    case Operation::Relu: return std::isnan(a) ? kNan : std::signbit(a) ? 0 : a;
    case Operation::Negate: return -a;
    case Operation::Absolute: return std::abs(a);
    case Operation::Equal: return a == b ? 1 : 0;
    case Operation::Less: return a < b ? 1 : 0;
    default: return a <= b ? 1 : 0;
  }
}

bool same(Real a, Real b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

template <typename Expect>
std::string compare(const term::Function& function, Element from, Element to, size_t arity,
                    const std::vector<uint64_t>& inputs, const Expect& expect) {
  term::Pool pool;
  std::vector<term::Term> operands(arity);
  for (size_t at = 0; at + arity <= inputs.size(); at += arity) {
    const std::span bits = std::span(inputs).subspan(at, arity);
    std::ranges::transform(bits, operands.begin(),
                           [&](uint64_t x) { return term::constant(widthOf(from), x); });
    const uint64_t result = pool.apply(function, operands).value();
    const Real expected = expect(bits);
    if (same(function.width == 1 ? Real(result) : valueOf(to, result), expected)) continue;
    return fmt::format("{}({:#x}) is {:#x}, not {}", function.name, fmt::join(bits, ", "), result, expected);
  }
  return {};
}

}  // namespace

Real valueOf(Element element, uint64_t bits) {
  const int width = widthOf(element);
  const bool negative = (bits >> (width - 1) & 1) != 0;
  if (isInteger(element)) return Real(bits) - (negative && !isUnsigned(element) ? scaled(1, width) : 0);
  if (element == Element::E8M0) return bits == 0xff ? kNan : scaled(1, static_cast<int>(bits) - 127);

  const Shape shape = shapeOf(element);
  const uint64_t code = bits & term::lowBits(width - 1);
  const uint64_t fraction = code & term::lowBits(shape.fraction);
  const auto field = static_cast<int>(code >> shape.fraction);
  Real magnitude = scaled(Real(fraction + (field == 0 ? 0 : uint64_t{1} << shape.fraction)),
                          std::max(field, 1) - shape.bias - shape.fraction);
  if (element == Element::HiF8) {
    static const std::vector<Real> kMagnitudes = hif8Magnitudes();
    magnitude = bits == 0x80 ? kNan : code == 0x6f ? kInfinity : kMagnitudes.at(code);
  } else if (magnitude > shape.largest) {
    magnitude = fraction == 0 ? kInfinity : kNan;
  }
  return negative ? -magnitude : magnitude;
}

std::string firstMismatch(const Cast& cast, const std::vector<uint64_t>& inputs) {
  const term::Function& function = numeric::conversion(cast.from, cast.to, cast.rounding, cast.overflow);
  return compare(function, cast.from, cast.to, 1, inputs, [&](std::span<const uint64_t> bits) {
    const Real x = valueOf(cast.from, bits[0]);
    return isInteger(cast.to) ? toInteger(x, cast) : toFloat(x, cast, bits[0]);
  });
}

std::string firstIntegralMismatch(Element element, Rounding rounding, const std::vector<uint64_t>& inputs) {
  return compare(
      numeric::roundToIntegral(element, rounding), element, element, 1, inputs,
      [&](std::span<const uint64_t> bits) { return roundToWhole(valueOf(element, bits[0]), rounding); });
}

std::string firstMismatch(Operation operation, Element element, const std::vector<uint64_t>& inputs) {
  const term::Function& function = numeric::arithmetic(operation, element);
  return compare(function, element, element, numeric::arity(operation), inputs,
                 [&](std::span<const uint64_t> bits) {
                   const auto operand = [&](size_t i) {
                     return i < bits.size() ? static_cast<double>(valueOf(element, bits[i])) : 0;
                   };
                   return toFloat(compute(operation, operand(0), operand(1), operand(2)), {element, element});
                 });
}

std::vector<uint64_t> boundariesInF32(Element to) {
  std::vector<Real> points;
  if (isInteger(to)) {
    for (int whole = 0; whole <= (ir::bits(to) > 16 ? 1 << 10 : 1 << 15); ++whole) points.push_back(whole);
    for (int power = 11; power <= 65; ++power) {
      for (int step = -2; step <= 2; ++step) points.push_back(scaled(1, power) + step);
    }
  } else {
    for (uint64_t code = 0; code < uint64_t{1} << (widthOf(to) - 1); ++code) {
      if (std::isfinite(valueOf(to, code))) points.push_back(valueOf(to, code));
    }
    std::ranges::sort(points);
    const Real last = points.back();
    points.push_back(to == Element::HiF8 ? 1.5L * last : 2 * last - points[points.size() - 2]);
  }
  std::vector<uint64_t> inputs;
  for (size_t i = 1; i < points.size(); ++i) {
    for (const Real point : {(points[i - 1] + points[i]) / 2, points[i]}) {
      const uint64_t bits = std::bit_cast<uint32_t>(static_cast<float>(point));
      for (const uint64_t near : {bits - 1, bits, bits + 1})
        inputs.insert(inputs.end(), {near, near | 0x80000000});
    }
  }
  return inputs;
}

}  // namespace lanesmith::testing

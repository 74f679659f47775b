#include <algorithm>
#include <cassert>

#include <fmt/format.h>

#include "ir/integers.h"
#include "numeric/functions.h"
#include "numeric/values.h"

namespace lanesmith::numeric {
namespace {

using ir::Element;
using term::constant;
using term::Function;
using term::Pool;
using term::Term;
using Circuit = decltype(Function::define);

struct Conversion {
  Element from;
  Element to;
  Rounding rounding;
  Overflow overflow;

  [[nodiscard]] bool saturates() const { return overflow != Overflow::NoSaturate; }
};

/// Every finite magnitude is below two to this power, or equal to it for the least signed integer.
int rangeBits(Element element) {
  if (!isInteger(element)) return formatOf(element).maxExponent + 1;
  return bits(element) - (isSigned(element) ? 1 : 0);
}

bool canOverflow(Element from, Element to) {
  if (isInteger(from) && isInteger(to))
    return rangeBits(from) > rangeBits(to) || (isSigned(from) && !isSigned(to));
  if (isInteger(to)) return !isSigned(to) || rangeBits(from) > rangeBits(to);
  return rangeBits(from) >= rangeBits(to);
}

bool canRound(Element from, Element to) {
  if (isInteger(to)) return !isInteger(from);
  const Format& target = formatOf(to);
  const int precision = target.encoding == Format::Encoding::Binary ? target.fractionBits + 1 : 1;
  if (isInteger(from)) return rangeBits(from) > precision || canOverflow(from, to);
  const Format& source = formatOf(from);
  return source.fractionBits >= precision || source.leastExponent() < target.leastExponent() ||
         source.maxExponent > target.maxExponent || target.signBit() == 0;
}

Element unsignedOf(Element integer) { return integerOf(bits(integer), ir::Sign::Unsigned); }

/// One spelling for all the conversions that compute the same thing.
Conversion simplify(Conversion c) {
  c.from = canonical(c.from);
  c.to = canonical(c.to);
  const bool exact = !canRound(c.from, c.to);
  if (exact) c.rounding = Rounding::NearestEven;
  const bool keepsNan = !isInteger(c.from) && !isInteger(c.to) && formatOf(c.to).nan;
  if (c.overflow == Overflow::SaturateKeepsNan && !keepsNan) c.overflow = Overflow::Saturate;

  if (isInteger(c.from) && isInteger(c.to)) {
    if (bits(c.to) > bits(c.from)) c.overflow = Overflow::Saturate;
    if (!canOverflow(c.from, c.to)) c.overflow = Overflow::NoSaturate;
    if (!c.saturates() && bits(c.to) <= bits(c.from)) c.from = unsignedOf(c.from);
    if (!c.saturates() && !isSigned(c.from)) c.to = unsignedOf(c.to);
  } else if (isInteger(c.to)) {
    if (!canOverflow(c.from, c.to)) c.overflow = Overflow::NoSaturate;
  } else if (!formatOf(c.to).nan) {
    c.overflow = Overflow::Saturate;
  } else if (exact || bits(c.to) >= 32 || (isInteger(c.from) && !canOverflow(c.from, c.to))) {
    c.overflow = Overflow::NoSaturate;
  }
  return c;
}

Circuit integerToInteger(const Conversion& c) {
  return [c](Pool&, Operands x) {
    const int width = bits(c.to);
    const Term resized = resize(c.from, x[0], width);
    if (!c.saturates()) return resized;
    const Term most = like(x[0], std::min(highest(c.from), highest(c.to)));
    const Term capped = ite(ult(most, x[0]), constant(width, highest(c.to)), resized);
    if (!isSigned(c.from)) return capped;
    const Term least = constant(width, lowest(c.to));
    return ite(topBit(x[0]), ite(slt(x[0], sext(least, x[0].width())), least, resized), capped);
  };
}

Circuit floatToInteger(const Conversion& c) {
  return
      [c, &source = formatOf(c.from), rule = RoundingRule(c.rounding, c.from, c.to)](Pool& pool, Operands x) {
        const Number number = decode(source, x[0]);
        Rounded value = roundToInteger(bits(c.to), number, rule(pool, x[0]));
        value.overflow = value.overflow | number.infinite;
        const Term zero = like(value.magnitude, 0);
        const Term wrapped = ite(number.negative, zero - value.magnitude, value.magnitude);
        const auto clamped = [&] { return clampToInteger(c.to, number.negative, value); };
        return ite(number.nan, zero, c.saturates() ? clamped() : rarely(number.infinite, clamped, wrapped));
      };
}

/// Whether IEEE 754 rounds an overflow of this sign to the largest finite value.
Term staysFinite(Rounding rounding, Term negative) {
  switch (rounding) {
    case Rounding::Floor: return ~negative;
    case Rounding::Ceiling: return negative;
    default: return term::boolean(rounding == Rounding::Zero || rounding == Rounding::Odd);
  }
}

Number operandFor(const Format& target, Element from, Term bits) {
  if (isInteger(from)) return normalize(fromInteger(bits, isSigned(from)));
  const Format& source = formatOf(from);
  const Number number = decode(source, bits);
  const bool hasSubnormals = source.encoding == Format::Encoding::Binary;
  return hasSubnormals && source.minExponent > target.minExponent ? normalize(number) : number;
}

Circuit toFloat(const Conversion& c, const std::string& name) {
  const Format& target = formatOf(c.to);
  const Function& followsIeee =
      openQuestion("directed-overflow",
                   "whether a NOSAT conversion that overflows under rounding F, C, Z or O stays finite");
  return [c, &target, &followsIeee, nan = NanResult(target, name),
          rule = RoundingRule(c.rounding, c.from, c.to)](Pool& pool, Operands x) {
    const Number number = operandFor(target, c.from, x[0]);
    const Rounded value = round(target, number, rule(pool, x[0]));
    const Term overflow = value.overflow | number.infinite;
    Term finite = term::boolean(true);
    if (!c.saturates()) {
      finite = rarely(
          value.overflow & ~number.infinite & ~number.nan & staysFinite(c.rounding, number.negative),
          [&] { return pool.apply(followsIeee, Operands{}); }, term::boolean(false));
    }
    const Term largest = ite(finite, largestMagnitude(target, true), largestMagnitude(target, false));
    const Term result = withSign(target, number.negative, ite(overflow, largest, value.magnitude));
    if (c.overflow == Overflow::Saturate) return ite(number.nan, like(result, 0), result);
    return nan.where(target.infinity ? number.nan : number.nan | (overflow & ~finite), pool, x, result);
  };
}

}  // namespace

const Function& conversion(Element from, Element to, Rounding rounding, Overflow overflow) {
  assert(overflow != Overflow::Open);
  const Conversion c = simplify({from, to, rounding, overflow});
  std::string name = fmt::format("cvt.{}.{}", shortName(c.from), shortName(c.to));
  if (canRound(c.from, c.to)) name += fmt::format(".{}", spelling(c.rounding));
  if (c.saturates()) name += fmt::format(".{}", spelling(c.overflow));
  return intern(name, [&](Function& function) {
    function.width = numberBits(c.to);
    if (!isInteger(c.to)) {
      function.define = toFloat(c, name);
    } else {
      function.define = isInteger(c.from) ? integerToInteger(c) : floatToInteger(c);
    }
    if (c.to == Element::E8M0) {
      function.meaning = Function::Meaning::Open;
      function.fact = "how a conversion to e8m0 treats signs, zeros and the ends of its range";
    }
  });
}

const Function& roundToIntegral(Element element, Rounding rounding) {
  element = canonical(element);
  const std::string name = fmt::format("integral.{}.{}", shortName(element), spelling(rounding));
  return intern(name, [&](Function& function) {
    const Format& format = formatOf(element);
    function.width = format.width;
    function.define = [&format, nan = NanResult(format, name),
                       rule = RoundingRule(rounding, element, element)](Pool& pool, Operands x) {
      const Number number = decode(format, x[0]);
      const Rounded whole = roundToInteger(format.fractionBits + 1, number, rule(pool, x[0]));
      const Rounded again = round(format, normalize(fromInteger(whole.magnitude, false)), {Rounding::Zero});
      const Term alreadyWhole = sle(exponentOf(format.fractionBits), number.exponent);
      return nan.where(number.nan, pool, x,
                       ite(alreadyWhole, x[0], withSign(format, number.negative, again.magnitude)));
    };
  });
}

}  // namespace lanesmith::numeric

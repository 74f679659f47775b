#include "front/cce/floats.h"

#include <cmath>

#include "numeric/values.h"

namespace lanesmith::front::cce {

using ir::Element;

std::optional<double> Floats::known(ValueId value) const {
  const std::optional<int64_t> bits = code_.constantOf(value);
  if (!bits) return std::nullopt;
  const double number = numeric::toDouble(typeOf(value), static_cast<uint64_t>(*bits));
  return std::isnan(number) ? std::nullopt : std::optional(number);
}

ValueId Floats::constant(Element type, double value) {
  return code_.constant(type, static_cast<int64_t>(numeric::fromDouble(type, value)));
}

ValueId Floats::convert(ValueId value, Element to) {
  const Element from = typeOf(value);
  if (from == to) return value;
  if (const std::optional<double> number = known(value)) return constant(to, *number);
  if (ir::bits(from) == ir::bits(to)) return convert(convert(value, Element::F32), to);
  return code_.pure(ir::bits(from) < ir::bits(to) ? "arith.extf" : "arith.truncf", {value},
                    ir::Type::scalar(to));
}

ValueId Floats::fromInteger(const Affine& value, Element from, Element to) {
  constexpr int64_t kExact = int64_t{1} << 53;
  if (const Range range = integers_.range(value, from);
      value.isConstant() && range.within({-kExact, kExact})) {
    return constant(to, static_cast<double>(range.low));
  }
  return code_.pure(isSigned(from) ? "arith.sitofp" : "arith.uitofp", {integers_.emit(value, signless(from))},
                    ir::Type::scalar(to));
}

Affine Floats::toInteger(ValueId value, Element to) {
  if (to == Element::I1) return compare(Operator::NotEqual, value, constant(typeOf(value), 0));
  if (const std::optional<double> number = known(value)) {
    if (std::abs(*number) < 0x1p64) {
      const auto whole = static_cast<Wide>(*number);
      if (ir::valuesOf(to).contains(whole)) return {static_cast<int64_t>(whole)};
    }
    throw Error(code_.location(), "this number does not fit the integer type that it is converted to");
  }
  const ir::Type type = ir::Type::scalar(signless(to));
  return integers_.read(code_.emit(isSigned(to) ? "arith.fptosi" : "arith.fptoui", {value}, {type}).front(),
                        to);
}

ValueId Floats::negate(ValueId value) {
  if (const std::optional<double> number = known(value)) return constant(typeOf(value), -*number);
  return code_.pure("arith.negf", {value}, ir::Type::scalar(typeOf(value)));
}

ValueId Floats::binary(Operator op, ValueId left, ValueId right) {
  const std::optional<double> a = known(left);
  const std::optional<double> b = known(right);
  // A double is so much wider than the narrower types that rounding through it changes no result.
  const double result = !a || !b                   ? NAN
                        : op == Operator::Add      ? *a + *b
                        : op == Operator::Subtract ? *a - *b
                        : op == Operator::Multiply ? *a * *b
                                                   : *a / *b;
  if (!std::isnan(result)) return constant(typeOf(left), result);
  return code_.pure("arith." + std::string(spellings(op).ifFloat), {left, right},
                    ir::Type::scalar(typeOf(left)));
}

Affine Floats::compare(Operator op, ValueId left, ValueId right) {
  if (const std::optional<double> a = known(left), b = known(right); a && b) {
    return integers_.compare(op, {*a < *b ? -1 : *a > *b ? 1 : 0}, {}, Element::S32);
  }
  const std::string predicate(spellings(op).ifFloat);
  return integers_.read(
      code_.pure("arith.cmpf", {left, right}, ir::Type::scalar(Element::I1), {{"predicate", predicate}}),
      Element::I1);
}

ValueId Floats::fromBits(const Affine& bits, Element to) {
  if (bits.isConstant()) return code_.constant(to, bits.constant);
  return code_.pure("arith.bitcast", {integers_.emit(bits, signless(to))}, ir::Type::scalar(to));
}

Affine Floats::toBits(ValueId value) {
  if (const std::optional<int64_t> bits = code_.constantOf(value)) return {*bits};
  return Affine::of({code_.pure("arith.bitcast", {value}, ir::Type::scalar(signless(typeOf(value))))});
}

}  // namespace lanesmith::front::cce

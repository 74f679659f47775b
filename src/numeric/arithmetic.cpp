#include <array>
#include <cmath>

#include <fmt/format.h>

#include "numeric/functions.h"
#include "numeric/ieee.h"
#include "numeric/integer.h"
#include "numeric/values.h"
#include "support/error.h"

namespace lanesmith::numeric {
namespace {

using ir::Element;
using term::Function;
using term::Pool;
using term::Term;
using enum Operation;

std::string_view nameOf(Operation operation) { return kOperationNames.at(static_cast<size_t>(operation)); }
bool isComparison(Operation operation) { return operation >= Equal && operation <= LessEqual; }

/// A result whose bits mean nothing where it is a NaN.
struct Outcome {
  Term nan;
  Term bits;
};

Outcome rounded(const Format& format, const Number& number) {
  const Rounded value = round(format, number, {});
  const Term magnitude =
      ite(number.infinite | value.overflow, largestMagnitude(format, false), value.magnitude);
  return {number.nan, withSign(format, number.negative, magnitude)};
}

Term negated(Term bits) { return concat(~topBit(bits), magnitudeOf(bits)); }

/// Orders floats as unsigned integers, with -0 below +0.
Term rank(Term bits) { return ite(topBit(bits), ~bits, negated(bits)); }

Term compare(Operation operation, const Format& format, Term a, Term b) {
  const Term equal = eq(a, b) | equals(magnitudeOf(a | b), 0);
  const Term below = ult(rank(a), rank(b));
  const Term holds = operation == Equal ? equal : operation == Less ? below & ~equal : below | equal;
  return holds & ~isNan(format, a) & ~isNan(format, b);
}

Outcome exactly(Operation operation, const Format& format, Operands x) {
  // a * b and b * a get one circuit: a solver would take minutes to see that two multipliers agree.
  const bool commutes = operation == Add || operation == Multiply || operation == MultiplyAdd;
  const bool swapped = commutes && precedes(x[1], x[0]);
  const auto operand = [&](size_t index) {
    return decode(format, x[swapped && index < 2 ? 1 - index : index]);
  };
  switch (operation) {
    case Add: return rounded(format, sum(operand(0), operand(1)));
    case Subtract: return rounded(format, sum(operand(0), decode(format, negated(x[1]))));
    case Multiply: return rounded(format, normalize(product(operand(0), operand(1))));
    case MultiplyAdd: return rounded(format, productSum(operand(0), operand(1), operand(2)));
    case Negate: return {isNan(format, x[0]), negated(x[0])};
    case Absolute: return {isNan(format, x[0]), zext(magnitudeOf(x[0]), format.width)};
    case Relu: return {isNan(format, x[0]), ite(topBit(x[0]), like(x[0], 0), x[0])};
    default: break;
  }
  const Term below = ult(rank(x[0]), rank(x[1]));
  return {isNan(format, x[0]) | isNan(format, x[1]), ite(operation == Minimum ? below : ~below, x[0], x[1])};
}

/// By the host's `double`, on constants.
Outcome approximately(Operation operation, const Format& format, Operands x) {
  const bool flushes = operation >= Divide && format.element != Element::F64;
  const auto flush = [&](uint64_t bits) {
    return flushes && (bits & ~format.signBit()) >> format.fractionBits == 0 ? bits & format.signBit() : bits;
  };
  const auto operand = [&](size_t index) { return toDouble(format.element, flush(x[index].value())); };
  const auto compute = [&] {
    switch (operation) {
      case Multiply: return operand(0) * operand(1);
      case MultiplyAdd: return std::fma(operand(0), operand(1), operand(2));
      case Divide: return operand(0) / operand(1);
      case Exp: return std::exp(operand(0));
      case ExpDifference:
        return std::exp(toDouble(format.element, fromDouble(format.element, operand(0) - operand(1))));
      case Log: return std::log(operand(0));
      default: return std::sqrt(operand(0));
    }
  };
  const double value = compute();
  return {term::boolean(std::isnan(value)),
          term::constant(format.width, flush(fromDouble(format.element, value)))};
}

Outcome saturated(const Format& format, const Outcome& outcome, bool keepNan) {
  const Term infinite = eq(magnitudeOf(outcome.bits), largestMagnitude(format, false));
  const Term bits = ite(infinite, concat(topBit(outcome.bits), largestMagnitude(format, true)), outcome.bits);
  if (keepNan) return {outcome.nan, bits};
  return {term::boolean(false), ite(outcome.nan, like(bits, 0), bits)};
}

Outcome overflowing(Pool& pool, const Format& format, const Outcome& plain, Overflow overflow) {
  if (overflow == Overflow::NoSaturate) return plain;
  const Outcome clamped = saturated(format, plain, overflow == Overflow::SaturateKeepsNan);
  if (overflow != Overflow::Open) return clamped;
  const auto ask = [&] {
    return pool.apply(openQuestion("arithmetic-saturates",
                                   "whether f16 arithmetic saturates while CTRL[60] and CTRL[48] are clear"),
                      Operands{});
  };
  const Term saturates = rarely(plain.nan | ne(plain.bits, clamped.bits), ask, term::boolean(false));
  return {plain.nan & ~saturates, ite(saturates, clamped.bits, plain.bits)};
}

bool addsExactly(const Format& format, Term a, Term b) {
  const Number total = sum(decode(format, a), decode(format, b));
  if ((total.nan | total.infinite).is(1)) return true;
  const Rounded up = round(format, total, {Rounding::Ceiling});
  return up.overflow.is(0) && up.magnitude == round(format, total, {Rounding::Floor}).magnitude;
}

void defineFloat(Function& function, Operation operation, const Format& format, Overflow overflow) {
  if (isComparison(operation)) {
    function.define = [operation, &format](Pool&, Operands x) {
      return compare(operation, format, x[0], x[1]);
    };
    return;
  }
  // The product of two f64 significands does not fit a term.
  const bool approximate =
      operation >= Divide || (format.width == 64 && (operation == Multiply || operation == MultiplyAdd));
  if (approximate) function.meaning = Function::Meaning::Approximate;
  function.define = [=, &format, nan = NanResult(format, function.name)](Pool& pool, Operands x) {
    const Outcome plain = approximate ? approximately(operation, format, x) : exactly(operation, format, x);
    const Outcome outcome = overflowing(pool, format, plain, overflow);
    return nan.where(outcome.nan, pool, x, outcome.bits);
  };

  if ((operation == Minimum || operation == Maximum) && overflow == Overflow::NoSaturate) {
    function.order = Function::Order::FreeButForNan;
  } else if (operation == Add && (overflow == Overflow::NoSaturate || overflow == Overflow::Open)) {
    function.order = Function::Order::Sum;
    function.identity = format.signBit();
    function.isExact = [&format](Term a, Term b) { return addsExactly(format, a, b); };
  } else if ((operation == Add || operation == Multiply) && !approximate) {
    function.order = Function::Order::Commutes;
  }
}

bool supports(Element element, Operation operation) {
  if (isInteger(element)) return operation < Divide && operation != Relu;
  const Format& format = formatOf(element);
  return format.encoding == Format::Encoding::Binary && (format.infinity || isComparison(operation));
}

}  // namespace

int arity(Operation operation) {
  switch (operation) {
    case MultiplyAdd: return 3;
    case Negate:
    case Absolute:
    case Relu:
    case Exp:
    case Log:
    case Sqrt: return 1;
    default: return 2;
  }
}

const Function& arithmetic(Operation operation, Element element, Overflow overflow) {
  if (!supports(element, operation)) {
    throw Error(fmt::format("{} is not defined on {}", nameOf(operation), ir::spelling(element)));
  }
  element = canonical(element);
  const bool canOverflow = isInteger(element)
                               ? operation <= MultiplyAdd || operation == Negate || operation == Absolute
                               : !isComparison(operation);
  if (!canOverflow) overflow = Overflow::NoSaturate;
  std::string name = fmt::format("{}.{}", nameOf(operation), shortName(element));
  if (overflow != Overflow::NoSaturate) name += fmt::format(".{}", spelling(overflow));

  return intern(name, [&](Function& function) {
    function.width = isComparison(operation) ? 1 : numberBits(element);
    if ((operation == Minimum || operation == Maximum) && overflow == Overflow::NoSaturate)
      function.identity = operation == Minimum ? highest(element) : lowest(element);
    if (isInteger(element)) {
      defineInteger(function, operation, element, overflow != Overflow::NoSaturate);
    } else {
      defineFloat(function, operation, formatOf(element), overflow);
    }
  });
}

}  // namespace lanesmith::numeric

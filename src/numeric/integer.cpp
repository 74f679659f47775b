#include "numeric/integer.h"

#include "numeric/functions.h"
#include "numeric/values.h"
#include "support/error.h"

namespace lanesmith::numeric {
namespace {

using term::Term;
using enum Operation;

Term wrapping(Operation operation, bool isSigned, Operands x) {
  const auto less = [isSigned](Term a, Term b) { return isSigned ? slt(a, b) : ult(a, b); };
  const Term zero = like(x[0], 0);
  switch (operation) {
    case Add: return x[0] + x[1];
    case Subtract: return x[0] - x[1];
    case Multiply: return x[0] * x[1];
    case MultiplyAdd: return x[0] * x[1] + x[2];
    case Minimum: return ite(less(x[0], x[1]), x[0], x[1]);
    case Maximum: return ite(less(x[0], x[1]), x[1], x[0]);
    case Negate: return zero - x[0];
    case Absolute: return ite(less(x[0], zero), zero - x[0], x[0]);
    case Equal: return eq(x[0], x[1]);
    case Less: return less(x[0], x[1]);
    default: return ~less(x[1], x[0]);
  }
}

/// Computes at twice the width, where nothing wraps but an unsigned difference, and clamps.
Term saturating(Operation operation, ir::Element element, Operands x) {
  const int width = bits(element);
  const auto widen = [&](Term value) { return resize(element, value, 2 * width); };
  std::array<Term, 3> wide;
  std::ranges::transform(x, wide.begin(), widen);
  const Term exact = wrapping(operation, isSigned(element), wide);

  const bool mayBeNegative = isSigned(element) || operation == Subtract || operation == Negate;
  const Term limit = ite(term::boolean(mayBeNegative) & topBit(exact), term::constant(width, lowest(element)),
                         term::constant(width, highest(element)));
  const Term kept = extract(exact, 0, width);
  return ite(eq(widen(kept), exact), kept, limit);
}

}  // namespace

void defineInteger(term::Function& function, Operation operation, ir::Element element, bool saturates) {
  if (saturates && bits(element) == 64)
    throw Error("saturating arithmetic on 64-bit integers is unsupported");
  function.define = [=](term::Pool&, Operands x) {
    return saturates ? saturating(operation, element, x) : wrapping(operation, isSigned(element), x);
  };
  if (operation == Minimum || operation == Maximum) function.order = term::Function::Order::Free;
}

}  // namespace lanesmith::numeric

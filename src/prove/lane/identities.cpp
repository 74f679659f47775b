#include "prove/lane/identities.h"

#include <cmath>
#include <map>
#include <mutex>

#include "numeric/number.h"
#include "numeric/values.h"
#include "prove/signature.h"

namespace lanesmith::prove {
namespace {

using ir::Element;
using numeric::Operation;
using numeric::Overflow;
using term::Term;
using enum Element;
using enum Operation;

/// Whether each value of `from` is a value of `to`, another type.
bool embeds(Element from, Element to) {
  if (from == to || bits(from) > bits(to)) return false;
  if (isInteger(to)) return isInteger(from) && bits(from) < bits(to) && (isSigned(to) || !isSigned(from));
  const numeric::Format& wide = numeric::formatOf(to);
  if (isInteger(from)) return bits(from) <= wide.fractionBits + 1;
  const numeric::Format& narrow = numeric::formatOf(from);
  return narrow.fractionBits <= wide.fractionBits && narrow.maxExponent <= wide.maxExponent &&
         narrow.leastExponent() >= wide.leastExponent() && wide.infinity;
}

/// Writes rules whose variables x, y and z have type `element`.
class Writer {
 public:
  Writer(term::Pool& pool, Theory& theory, Element element)
      : pool_(pool), theory_(theory), element_(element) {}

  void arithmetic(Operation operation, Overflow overflow);
  void conversion(const term::Function& function, const Signature& signature);
  void bitPatterns();

 private:
  void anyOverflow(Operation operation, Overflow overflow);
  void sum();
  void product();
  void extreme(Operation operation);
  void selection(Operation comparison);

  [[nodiscard]] Term variable(int index) const { return pool_.variable(bits(element_), {0, index}); }
  [[nodiscard]] Term number(double value) const {
    return term::constant(bits(element_), numeric::fromDouble(element_, value));
  }
  [[nodiscard]] Term op(Operation operation, std::initializer_list<Term> operands,
                        Overflow overflow = Overflow::NoSaturate) const {
    return pool_.apply(numeric::arithmetic(operation, element_, overflow), operands);
  }
  [[nodiscard]] Term add(Term a, Term b) const { return op(Add, {a, b}); }
  [[nodiscard]] Term mul(Term a, Term b) const { return op(Multiply, {a, b}); }
  [[nodiscard]] Term max(Term a, Term b) const { return op(Maximum, {a, b}); }
  [[nodiscard]] Term neg(Term a) const { return op(Negate, {a}); }
  [[nodiscard]] Term abs(Term a) const { return op(Absolute, {a}); }
  [[nodiscard]] Term as(Element to, Term a) const {
    if (isInteger(to)) return numeric::resize(element_, a, bits(to));
    return to == element_ ? a : pool_.apply(numeric::conversion(element_, to), {a});
  }
  [[nodiscard]] Premise is(Term variable, Properties properties) const {
    return {variable, element_, properties};
  }

  Identity& rule(std::string_view name, Term pattern, Term replacement, std::vector<Premise> premises = {}) {
    const Tolerance least = isInteger(theory_.element) ? Tolerance::None : Tolerance::NanBits;
    return theory_.identities.emplace_back(Identity{name, pattern, replacement, std::move(premises), least});
  }
  void law(std::string_view name, Term a, Term b) { theory_.laws.push_back({name, a, b}); }
  void infer(Term pattern, Properties properties, std::vector<Premise> premises = {}) {
    theory_.inferences.push_back({pattern, properties, std::move(premises)});
  }

  term::Pool& pool_;
  Theory& theory_;
  Element element_;
  const Term x = variable(0);
  const Term y = variable(1);
  const Term z = variable(2);
};

/// What holds whether or not the result saturates.
void Writer::anyOverflow(Operation operation, Overflow overflow) {
  const auto f = [&](auto... operands) { return op(operation, {operands...}, overflow); };
  if (operation == Subtract) rule("subtract-is-add-negated", f(x, y), op(Add, {x, neg(y)}, overflow));
  if (operation == MultiplyAdd) {
    law("commutes", f(x, y, z), f(y, x, z));
    rule("fused-square", f(x, x, number(0)), op(Multiply, {x, x}, overflow)).leavesSum = true;
    rule("fused-minus-zero", f(x, y, number(-0.0)), op(Multiply, {x, y}, overflow)).leavesSum = true;
    rule("fused-signs-cancel", f(neg(x), neg(y), z), f(x, y, z));
    rule("fused-sign-moves", f(neg(x), y, z), f(x, neg(y), z)).ordered = true;
  } else if (Signature{operation}.commutes()) {
    law("commutes", f(x, y), f(y, x));
  }
}

void Writer::sum() {
  const Term zero = number(0);
  rule("add-minus-zero", add(x, number(-0.0)), x);
  rule("add-zero", add(x, zero), x, {is(x, kNotMinusZero)});
  rule("add-zero", add(x, zero), x).tolerance = Tolerance::ZeroSign;
  // So the inactive lanes of a reduction come to one +0 at its top, wherever they lie in its tree.
  rule("add-zero-last", add(add(x, zero), y), add(add(x, y), zero));
  infer(add(x, y), kNotMinusZero, {is(x, kNotMinusZero)});
  infer(add(x, y), kNotNegative, {is(x, kNotNegative), is(y, kNotNegative)});
  infer(add(x, y), kNotNan, {is(x, kNotNan), is(y, kFinite)});
  infer(add(x, y), kNotNan, {is(x, kNotNan | kNotNegative), is(y, kNotNan | kNotNegative)});
}

void Writer::product() {
  rule("multiply-by-one", mul(x, number(1)), x);
  rule("product-sign", mul(neg(x), y), neg(mul(x, y)));
  rule("product-by-negative", mul(x, y), neg(mul(x, neg(y))), {is(y, kSignSet | kFinite)});
  rule("square-of-magnitude", mul(abs(x), abs(x)), mul(x, x));
  infer(mul(x, x), kNotNegative);
  infer(mul(x, x), kNotNan, {is(x, kNotNan)});
  infer(mul(x, y), kNotNegative, {is(x, kNotNegative), is(y, kNotNegative)});
  infer(mul(x, y), kNotNan, {is(x, kNotNan), is(y, kFinite | kNotZero)});
}

void Writer::extreme(Operation operation) {
  const bool greatest = operation == Maximum;
  const auto f = [&](Term a, Term b) { return op(operation, {a, b}); };
  law("associates", f(f(x, y), z), f(x, f(y, z)));
  rule("extreme-of-itself", f(x, x), x);
  rule("extreme-of-infinity", f(x, number(greatest ? -INFINITY : INFINITY)), x);
  if (greatest) rule("maximum-with-zero", f(x, number(0)), x, {is(x, kNotNegative)});
  if (greatest) rule("maximum-with-negation", f(x, neg(x)), abs(x));
  rule("extreme-of-negations", f(neg(x), neg(y)), neg(op(greatest ? Minimum : Maximum, {x, y})));
  rule("extreme-before-scaling", f(mul(x, z), mul(y, z)), mul(f(x, y), z),
       {is(z, kFinite | kNotZero | kSignClear)});
  for (const Element from : {S8, U8, S16, F16, BF16, F32}) {
    if (!embeds(from, element_) && (from != F32 || element_ == F32)) continue;
    const Writer w(pool_, theory_, from);
    rule("extreme-before-conversion", f(w.as(element_, w.x), w.as(element_, w.y)),
         w.as(element_, w.op(operation, {w.x, w.y})));
  }
  infer(f(x, y), kNotNan, {is(x, kNotNan), is(y, kNotNan)});
  infer(f(x, y), kNotNegative, {is(x, kNotNegative), is(y, greatest ? 0 : kNotNegative)});
}

void Writer::arithmetic(Operation operation, Overflow overflow) {
  // The vector unit saturates no other float arithmetic.
  if (overflow == Overflow::NoSaturate || (element_ == F16 && overflow != Overflow::SaturateKeepsNan))
    anyOverflow(operation, overflow);
  if (overflow != Overflow::NoSaturate) return;
  if (operation == Add) sum();
  if (operation == Multiply) product();
  if (operation == Minimum || operation == Maximum) extreme(operation);
  if (operation == MultiplyAdd) infer(op(operation, {x, x, z}), kNotNegative, {is(z, kNotNegative)});
  if (operation == Negate) {
    rule("negate-twice", neg(neg(x)), x);
    infer(neg(x), kNotNan, {is(x, kNotNan)});
  }
  if (operation == Relu) rule("relu-is-maximum", op(Relu, {x}), max(x, number(0)));
  if (operation == Absolute) {
    rule("magnitude-of-negation", abs(neg(x)), abs(x));
    rule("magnitude-of-positive", abs(x), x, {is(x, kNotNegative)});
    infer(abs(x), kNotNegative);
    infer(abs(x), kNotNan, {is(x, kNotNan)});
  }
  for (const Element from : {F16, BF16}) {
    if (!embeds(from, element_)) continue;
    const Writer w(pool_, theory_, from);
    const Term wideX = w.as(element_, w.x);
    if (operation == Absolute) rule("magnitude-before-widening", abs(wideX), w.as(element_, w.abs(w.x)));
    if (operation == Equal || operation == Less || operation == LessEqual)
      rule("compare-before-widening", op(operation, {wideX, w.as(element_, w.y)}),
           w.op(operation, {w.x, w.y}));
  }
}

void Writer::conversion(const term::Function& function, const Signature& signature) {
  const Element to = signature.result;
  const auto f = [&](Term a) { return pool_.apply(function, {a}); };
  if (signature.rounding == numeric::Rounding::Hybrid) return;
  const bool saturates = signature.overflow != Overflow::NoSaturate;
  for (const Element from : {S8, U8, S16, U16, E4M3, E5M2, F16, BF16}) {
    // Saturation changes infinities and NaNs, even where each number is exact.
    if (!embeds(from, element_) || (from != to && !embeds(from, to)) || (saturates && !isInteger(from)))
      continue;
    const Writer w(pool_, theory_, from);
    rule("exact-conversions", f(w.as(element_, w.x)), w.as(to, w.x));
  }
  if (!hasTheory(to)) return;
  if (isInteger(element_)) return infer(f(x), kNotNan | kNotMinusZero);
  infer(f(x), kNotNan, {is(x, kNotNan)});
  infer(f(x), kNotNegative, {is(x, kNotNegative)});
  if (hasTheory(element_) && embeds(element_, to))
    rule("negation-after-widening", f(neg(x)), Writer(pool_, theory_, to).neg(f(x)));
}

/// A selection passes on no NaN from the side that it takes when the comparison holds, and it cannot tell +0
/// from -0.
void Writer::selection(Operation comparison) {
  for (const Operation operation : {Maximum, Minimum}) {
    const Term taken = operation == Maximum ? y : x;
    const Term selected = ite(op(comparison, {x, y}), taken, operation == Maximum ? x : y);
    const auto given = [&](Premise zeros) -> Identity& {
      return rule("select-is-extreme", selected, op(operation, {x, y}), {is(taken, kNotNan), zeros});
    };
    given(is(comparison == Less ? x : y, kNotMinusZero));
    given(is(comparison == Less ? y : x, kNotZero));
    given(is(x, 0)).tolerance = Tolerance::ZeroSign;
  }
}

void Writer::bitPatterns() {
  selection(Less);
  selection(LessEqual);
  const Term sign = number(-0.0);
  rule("sign-cleared", x & ~sign, abs(x));
  rule("sign-flipped", x ^ sign, neg(x));
  infer(x & ~sign, kSignClear);
  for (const Element integer : {bits(element_) == 16 ? U16 : U32, bits(element_) == 16 ? S16 : S32}) {
    const Term greater = pool_.apply(numeric::arithmetic(Maximum, integer), {x, y});
    rule("maximum-on-bits", greater, max(x, y), {is(x, kSignClear), is(y, kSignClear)});
    infer(greater, kSignClear, {is(x, kSignClear), is(y, kSignClear)});
  }
  if (element_ != F32) return;
  const Writer w(pool_, theory_, BF16);
  const Term padding = term::constant(16, 0);
  rule("bf16-is-upper-half", concat(w.x, padding), w.as(F32, w.x));
  rule("bf16-is-upper-half", concat(w.x & term::constant(16, 0x7fff), padding), w.as(F32, w.abs(w.x)));
}

/// The theory of `key`, which `write` fills in the first time.
template <typename Key, typename Write>
const Theory& remembered(Key key, const Write& write) {
  static std::mutex lock;
  static term::Pool patterns(term::Pool::Mode::Prove);
  static std::map<Key, Theory> theories;
  const std::scoped_lock guard(lock);
  const auto [entry, isNew] = theories.try_emplace(key);
  if (isNew) write(patterns, entry->second);
  return entry->second;
}

}  // namespace

Term holds(Properties properties, Element element, Term value) {
  const numeric::Format& format = numeric::formatOf(element);
  const Term nan = isNan(format, value);
  const Term sign = numeric::topBit(value);
  const Term zero = numeric::equals(numeric::magnitudeOf(value), 0);
  const Term finite = ~ult(numeric::largestMagnitude(format, true), numeric::magnitudeOf(value));
  const std::array conditions{~nan, nan | ~sign, ~(zero & sign), ~zero, finite, ~sign, sign};
  Term all = term::boolean(true);
  for (size_t bit = 0; bit < conditions.size(); ++bit) {
    if ((properties >> bit & 1) != 0) all = all & conditions[bit];
  }
  return all;
}

const Theory& theoryOf(const term::Function& function) {
  return remembered(function.name, [&](term::Pool& pool, Theory& theory) {
    const std::optional<Signature> signature = signatureOf(function);
    if (!signature || bits(signature->operand) == 64 || bits(signature->result) == 64) return;
    theory.element = signature->result;
    Writer writer(pool, theory, signature->operand);
    if (!signature->operation) return writer.conversion(function, *signature);
    if (hasTheory(signature->operand)) writer.arithmetic(*signature->operation, signature->overflow);
  });
}

const Theory& theoryOfBits(Element element) {
  return remembered(element, [&](term::Pool& pool, Theory& theory) {
    theory.element = element;
    Writer(pool, theory, element).bitPatterns();
  });
}

}  // namespace lanesmith::prove

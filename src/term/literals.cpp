// Comparisons of integer terms, and choices between them. Two spellings of one comparison give one literal.
#include <algorithm>
#include <numeric>

#include "support/arithmetic.h"
#include "term/state.h"

namespace lanesmith::term {
namespace {

/// Each choice in a sum doubles the literals of a comparison.
constexpr int kMostChoices = 3;

/// A sum over the integers. It is spoilt once a coefficient has overflowed.
struct Sum {
  Linear variable;
  Wide constant = 0;
  bool spoilt = false;

  Sum& add(const Linear& other, int64_t factor) {
    const Range fits{-INT64_MAX, INT64_MAX};
    for (const auto& [node, coefficient] : other.parts)
      spoilt |= !fits.contains(variable.coefficient(node) + Wide{coefficient} * factor);
    variable.add(other.variablePart(), factor);
    spoilt |= !Range{-kUnbounded / 4, kUnbounded / 4}.contains(constant + Wide{other.constant} * factor);
    if (!spoilt) constant += Wide{other.constant} * factor;
    return *this;
  }

  [[nodiscard]] Sum without(const Node& atom) const {
    Sum rest = *this;
    std::erase_if(rest.variable.parts, [&](const auto& part) { return part.basis == &atom; });
    return rest;
  }
};

Term isPositive(const Sum& sum);

/// Compares each arm of a choice by itself.
Term throughChoice(const Sum& sum) {
  const auto isChoice = [](const auto& part) { return part.basis->kind == Kind::Ite; };
  const auto choices = std::ranges::count_if(sum.variable.parts, isChoice);
  if (choices == 0 || choices > kMostChoices) return {};
  const auto [choice, factor] = *std::ranges::find_if(sum.variable.parts, isChoice);
  const Term ifTrue = isPositive(sum.without(*choice).add(exact(choice->operands[1]), factor));
  const Term ifFalse = isPositive(sum.without(*choice).add(exact(choice->operands[2]), factor));
  return ifTrue.isNone() || ifFalse.isNone() ? Term{} : ite(choice->operands[0], ifTrue, ifFalse);
}

/// `x / d + rest > 0` is `x + d * (rest - 1) >= 0`, and `rest - x / d > 0` is `d * rest - x > 0`.
Term throughQuotient(const Sum& sum) {
  for (const auto& [atom, factor] : sum.variable.parts) {
    const std::optional<Quotient> quotient = asQuotient(*atom);
    if (!quotient || (factor != 1 && factor != -1) || !signedRange(62).contains(sum.constant)) continue;
    Linear rest = sum.without(*atom).variable;
    rest.constant = static_cast<int64_t>(sum.constant) - (factor > 0 ? 1 : 0);
    return isPositive(Sum{.constant = factor > 0 ? 1 : 0}
                          .add(rest, quotient->divisor)
                          .add(exact(quotient->dividend), factor));
  }
  return {};
}

Term isPositive(const Sum& sum) {
  if (sum.spoilt) return {};
  const auto decided = [&](const Range& range) {
    return range.low + sum.constant > 0     ? boolean(true)
           : range.high + sum.constant <= 0 ? boolean(false)
                                            : Term{};
  };
  if (const Term known = decided(intervalOf(sum.variable)); !known.isNone()) return known;
  if (const Term known = decided(rangeOf(sum.variable)); !known.isNone()) return known;
  const auto content = static_cast<int64_t>(sum.variable.content());
  // The same comparison, with coefficients that have no common factor.
  Sum least{sum.variable, ceilDiv(sum.constant, content)};
  for (auto& [node, coefficient] : least.variable.parts) coefficient /= content;
  if (const Term lifted = throughChoice(least); !lifted.isNone()) return lifted;
  if (const Term lifted = throughQuotient(least); !lifted.isNone()) return lifted;
  const bool rises = least.variable.parts[0].coefficient > 0;
  const Linear form = Linear{}.add(least.variable, rises ? 1 : -1);
  const Term subject = fromLinear(form);
  const Wide threshold = rises ? -least.constant : least.constant - 1;
  if (subject.isConstant() || exact(subject).parts != form.parts || !signedRange(64).contains(threshold))
    return {};
  const Term above = rawNode(Kind::Slt, 1, {wide(threshold), subject});
  return rises ? above : ~above;
}

Term less(Term a, Term b) {
  const Term known = isPositive(Sum{}.add(exact(b), 1).add(exact(a), -1));
  return known.isNone() ? rawNode(Kind::Slt, 1, {a, b}) : known;
}

Term equal(Term a, Term b) {
  const Linear apart = reduced(toLinear(a).add(toLinear(b), -1), a.width());
  if (apart.parts.empty()) return boolean(constant(a.width(), apart.constant).is(0));
  const Wide modulus = Wide{1} << a.width();
  Term difference = fromLinear(apart);
  if (!rangeOf(apart).within({1 - modulus, modulus - 1}))
    difference = zext(extract(difference, 0, a.width()), 64);
  return sle(wide(0), difference) & sle(difference, wide(0));
}

/// `slope * max(subject - zero, 0)`, if that is `step` where the literal holds.
Term asRamp(const Literal& test, const Linear& step, int width) {
  const Linear subject = toLinear(whole(*test.subject));
  const auto shared = std::ranges::find_if(
      subject.parts, [&](const auto& part) { return step.coefficient(part.basis) != 0; });
  if (shared == subject.parts.end() || shared->coefficient == -1) return {};
  const int64_t slope = step.coefficient(shared->basis) / shared->coefficient;
  const Linear rest = reduced(Linear{}.add(subject, slope).add(step, -1), width);
  if (!rest.parts.empty()) return {};
  for (const Wide zero : {Wide{test.threshold}, Wide{test.threshold} + 1}) {
    const Linear ramp{subject.parts, static_cast<int64_t>(-zero)};
    if (!extract(wide(zero * slope - rest.constant), 0, width).is(0) || !signedRange(62).contains(zero) ||
        !rangeOf(ramp).within(signedRange(64)))
      continue;
    const Term excess = fromLinear(exact(fromLinear(ramp)));
    const Term above = rawNode(Kind::Slt, 1, {wide(zero), whole(*test.subject)});
    const Range range = rangeOf(excess);
    return (range.low >= 0    ? excess
            : range.high <= 0 ? wide(0)
                              : rawNode(Kind::Ite, 64, {above, excess, wide(0)})) *
           wide(slope);
  }
  return {};
}

/// `sum` where `test` holds: the choices that it decides are made.
Linear given(const Literal& test, const Linear& sum) {
  Linear result(sum.constant);
  for (const auto& [atom, factor] : sum.parts) {
    const std::optional<Literal> own = atom->kind == Kind::Ite ? asLiteral(atom->operands[0]) : std::nullopt;
    const bool isDecided =
        own && test.holds && own->subject == test.subject && own->threshold <= test.threshold;
    result.add(isDecided ? toLinear(atom->operands[own->holds ? 1 : 2]) : Linear::of(atom), factor);
  }
  return result;
}

}  // namespace

std::optional<Literal> asLiteral(Term condition) {
  const Node* negation = wholeNode(condition, Kind::Not);
  const Node* less = wholeNode(negation != nullptr ? negation->operands[0] : condition, Kind::Slt);
  if (less == nullptr || less->bounds == nullptr || !less->operands[0].isConstant() ||
      less->operands[1].width() != 64 || !less->operands[1].node().bounds->exact)
    return std::nullopt;
  return Literal{&less->operands[1].node(), less->operands[0].signedValue(), negation == nullptr};
}

Term boundedComparison(Kind kind, Term a, Term b) {
  if (kind == Kind::Eq) return equal(a, b);
  if (kind == Kind::Slt) return less(sext(a, 64), sext(b, 64));
  if (a.width() < 64) return less(zext(a, 64), zext(b, 64));
  const Term isLarge = slt(b, wide(0));
  return ite(slt(a, wide(0)), isLarge & slt(a, b), isLarge | slt(a, b));
}

Term joinLiterals(Kind kind, Term a, Term b) {
  const std::optional<Literal> x = asLiteral(a);
  const std::optional<Literal> y = asLiteral(b);
  if ((kind != Kind::And && kind != Kind::Or) || !x || !y || x->subject != y->subject) return {};
  if (x->holds == y->holds) {
    const bool firstImpliesSecond = (x->threshold >= y->threshold) == x->holds;
    return firstImpliesSecond == (kind == Kind::And) ? a : b;
  }
  const int64_t above = (x->holds ? x : y)->threshold;
  const int64_t upTo = (x->holds ? y : x)->threshold;
  if (kind == Kind::And) return upTo <= above ? boolean(false) : Term{};
  return upTo >= above ? boolean(true) : Term{};
}

// Minima, maxima and saturating differences are all written with `max(x, 0)`.
Term boundedIte(Term condition, Term ifTrue, Term ifFalse) {
  const int width = ifTrue.width();
  if (width == 1) return {};
  const std::optional<Literal> test = asLiteral(condition);
  if (width < 64 && (!test || (ifTrue.isConstant() && ifFalse.isConstant()))) return {};
  const Linear step = reduced(toLinear(ifTrue).add(toLinear(ifFalse), -1), width);
  if (const Term ramp = test ? asRamp(*test, reduced(given(*test, step), width), width) : Term{};
      !ramp.isNone())
    return ifFalse + extract(ramp, 0, width);
  if (!rangeOf(step).within(signedRange(62))) return {};
  // A ramp of a quotient is tested by a literal of the dividend.
  const auto isTested = [&](int64_t zero) {
    return isPositive(Sum{.constant = zero}.add(step, 1)) == condition;
  };
  if (width < 64 && !isTested(0) && !isTested(1)) return {};
  // What the arms share stays outside, so that an address keeps its base and its alignment.
  const auto common = static_cast<int64_t>(
      std::gcd(step.content(), static_cast<uint64_t>(std::max(Wide{step.constant}, -Wide{step.constant}))));
  if (common <= 0) return common == 0 ? ifFalse : Term{};
  Linear unit = step;
  unit.constant /= common;
  for (auto& [node, coefficient] : unit.parts) coefficient /= common;
  const Term excess = fromLinear(exact(fromLinear(unit)));
  return ifFalse + extract(rawNode(Kind::Ite, 64, {condition, excess, wide(0)}) * wide(common), 0, width);
}

}  // namespace lanesmith::term

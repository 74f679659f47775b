// Arithmetic on integer terms. Division, shifts, masks and the wrapping of narrow types all come down to one
// kind of atom, the floor quotient by a constant.
#include <algorithm>
#include <bit>
#include <numeric>

#include "support/arithmetic.h"
#include "term/state.h"

namespace lanesmith::term {
namespace {

constexpr Range kModerate{0, Wide{1} << 61};

/// `linear` as `divisor` times the first plus the second, whose constant is below `divisor`.
std::pair<Linear, Linear> divideOut(const Linear& linear, int64_t divisor) {
  std::pair<Linear, Linear> result{{{}, floorDiv(linear.constant, divisor)},
                                   {{}, static_cast<int64_t>(floorMod(Wide{linear.constant}, divisor))}};
  for (const auto& [node, coefficient] : linear.parts) {
    if (coefficient % divisor == 0) {
      result.first.addPart(node, coefficient / divisor);
    } else {
      result.second.addPart(node, coefficient);
    }
  }
  return result;
}

/// Records a range that the caller has shown `term` to have, as a sum over the integers.
Term within(Term term, const Range& range) {
  if (term.isConstant()) return term;
  term.node().bounds->exact = true;
  term.node().bounds->range = term.node().bounds->range.intersect(range);
  return term;
}

/// The atom for `dividend`, which lies in `range`. SMT-LIB rounds down only by a shift, or without sign.
Term quotientAtom(Term dividend, const Range& range, int64_t divisor) {
  if (std::has_single_bit(static_cast<uint64_t>(divisor)))
    return rawNode(Kind::AShr, 64, {dividend, wide(std::countr_zero(static_cast<uint64_t>(divisor)))});
  if (range.low >= 0) return rawNode(Kind::UDiv, 64, {within(dividend, range), wide(divisor)});
  const Term negative = slt(dividend, wide(0));
  const Term folded = ite(negative, ~dividend, dividend);
  const Term times =
      rawNode(Kind::UDiv, 64, {within(fromLinear(exact(folded)), {0, INT64_MAX}), wide(divisor)});
  return ite(negative, ~times, times);
}

/// Quotients that differ only in a constant of the dividend are one atom where the facts fix their
/// difference.
Term inTermsOfSibling(Term atom, const Linear& dividend, int64_t divisor) {
  constexpr size_t kMostSiblings = 4;
  if (atom.isConstant() || atom.node().pool->state().facts.empty()) return atom;
  std::vector<Term>& siblings = atom.node().pool->state().quotients[{dividend.parts, divisor}];
  for (const Term sibling : siblings) {
    if (sibling == atom) return atom;
    const Range apart = rangeOf(toLinear(atom).add(toLinear(sibling), -1));
    if (apart.size() == 1) return sibling + wide(apart.low);
  }
  if (siblings.size() < kMostSiblings) siblings.push_back(atom);
  return atom;
}

Term quotient(Term a, int64_t divisor, bool isSigned) {
  Term dividend = isSigned ? sext(a, 64) : zext(a, 64);
  const Term negative = slt(dividend, wide(0));
  if (isSigned)
    return extract(floorQuotient(dividend + ite(negative, wide(divisor - 1), wide(0)), divisor), 0,
                   a.width());
  if (!negative.is(0) && !std::has_single_bit(static_cast<uint64_t>(divisor))) return {};
  return extract(floorQuotient(dividend, divisor) + ite(negative, wide((Wide{1} << 64) / divisor), wide(0)),
                 0, a.width());
}

Term remainder(Term a, int64_t divisor, bool isSigned) {
  if (divisor == 1) return constant(a.width(), 0);
  if (!isSigned && std::has_single_bit(static_cast<uint64_t>(divisor)))
    return zext(extract(a, 0, std::countr_zero(static_cast<uint64_t>(divisor))), a.width());
  const Term times = quotient(a, divisor, isSigned);
  return times.isNone() ? times : a - times * constant(a.width(), divisor);
}

/// A mask of consecutive bits is a difference of two remainders.
Term masked(Term a, uint64_t mask) {
  const int low = std::countr_zero(mask);
  const int high = low + std::countr_one(mask >> low);
  if (high < 64 && mask >> high != 0) return {};
  const auto bitsBelow = [&](int end) {
    return end == 0 ? constant(a.width(), 0) : zext(extract(a, 0, end), a.width());
  };
  return bitsBelow(high) - bitsBelow(low);
}

Term withConstant(Kind kind, Term a, Term b) {
  const int width = a.width();
  const uint64_t bits = b.value();
  const bool positive = b.signedValue() > 0;
  const bool smallShift = bits < static_cast<uint64_t>(std::min(width, 63));
  switch (kind) {
    case Kind::Shl: return smallShift ? a * constant(width, uint64_t{1} << bits) : Term{};
    case Kind::LShr: return smallShift ? quotient(a, int64_t{1} << bits, false) : Term{};
    case Kind::AShr:
      return smallShift ? extract(floorQuotient(sext(a, 64), int64_t{1} << bits), 0, width) : Term{};
    case Kind::UDiv:
    case Kind::SDiv: return positive ? quotient(a, b.signedValue(), kind == Kind::SDiv) : Term{};
    case Kind::URem:
    case Kind::SRem: return positive ? remainder(a, b.signedValue(), kind == Kind::SRem) : Term{};
    case Kind::And: return masked(a, bits);
    default: return {};
  }
}

/// Division by a positive term.
Term byTerm(Kind kind, Term a, Term b) {
  const bool isSigned = kind == Kind::SDiv || kind == Kind::SRem;
  const Term x = fromLinear(exact(isSigned ? sext(a, 64) : zext(a, 64)));
  const Term y = fromLinear(exact(isSigned ? sext(b, 64) : zext(b, 64)));
  if (!rangeOf(x).within(kModerate) || !rangeOf(y).within({1, kModerate.high})) return {};
  if (x.isConstant() && y.isConstant()) return extract(binary(kind, x, y), 0, a.width());
  const Term times = rawNode(Kind::UDiv, 64, {within(x, rangeOf(x)), within(y, rangeOf(y))});
  const Term rest = x - times * y;
  if (!times.isConstant() && times.node().bounds->definition.isNone())
    times.node().bounds->definition = sle(wide(0), rest) & slt(rest, y);
  return extract(kind == Kind::UDiv || kind == Kind::SDiv ? times : rest, 0, a.width());
}

}  // namespace

std::optional<Quotient> asQuotient(const Node& atom) {
  if (atom.width != 64 || atom.bounds == nullptr || atom.operands.size() != 2 ||
      !atom.operands[1].isConstant())
    return std::nullopt;
  const int64_t by = atom.operands[1].signedValue();
  if (atom.kind == Kind::AShr && by >= 0 && by < 63) return Quotient{atom.operands[0], int64_t{1} << by};
  if (atom.kind == Kind::UDiv && by > 0 && intervalOf(atom.operands[0]).low >= 0)
    return Quotient{atom.operands[0], by};
  return std::nullopt;
}

Term floorQuotient(Term a, int64_t divisor) {
  if (divisor == 1) return a;
  auto [times, rest] = divideOut(exact(a), divisor);
  Range range = rangeOf(rest);
  if (!range.within(signedRange(64))) {
    times = {};
    rest = opaque(a);
    range = signedRange(64);
  }
  const Wide least = floorDiv(range.low, divisor);
  if (least == floorDiv(range.high, divisor)) return fromLinear(times) + wide(least);
  // Dividing in two steps leaves the small parts behind in a quotient of their own, which is often known.
  const auto widest = std::ranges::max_element(
      rest.parts, {}, [](const auto& part) { return intervalOf(Linear({part}, 0)).size(); });
  const auto common =
      static_cast<int64_t>(std::gcd(static_cast<uint64_t>(divisor), Linear({*widest}, 0).content()));
  const Term dividend = within(fromLinear(rest), range);
  return fromLinear(times) + (common > 1
                                  ? floorQuotient(floorQuotient(dividend, common), divisor / common)
                                  : inTermsOfSibling(quotientAtom(dividend, range, divisor), rest, divisor));
}

Term boundedBinary(Kind kind, Term a, Term b) {
  if (a.width() == 1) return joinLiterals(kind, a, b);
  if (kind == Kind::Add || kind == Kind::Sub)
    return fromLinear(toLinear(a).add(toLinear(b), kind == Kind::Add ? 1 : -1), a.width());
  if (kind == Kind::Mul) return fromLinear(multiply(a, b), a.width());
  if (isComparison(kind)) return boundedComparison(kind, a, b);
  if (b.isConstant()) return withConstant(kind, a, b);
  return kind >= Kind::UDiv && kind <= Kind::SRem ? byTerm(kind, a, b) : Term{};
}

Term boundedExtension(Term a, int width, bool isSigned) {
  if (a.node().width == 1) return extract(ite(a, wide(isSigned ? -1 : 1), wide(0)), 0, width);
  if (const Node* choice = wholeNode(a, Kind::Ite)) {
    const auto arm = [&](Term value) { return isSigned ? sext(value, 64) : zext(value, 64); };
    return extract(ite(choice->operands[0], arm(choice->operands[1]), arm(choice->operands[2])), 0, width);
  }
  if (a.node().width != 64 || a.low() + a.width() > 62) {
    const bool positive = intervalOf(a).high <= signedRange(a.width()).high;
    return isSigned && positive ? zext(a, width) : Term{};
  }
  // The value, less as many multiples of the narrow type's modulus as bring it into that type's range.
  const Range type = isSigned ? signedRange(a.width()) : unsignedRange(a.width());
  const Term shifted = fromLinear(reduced(toLinear(a), a.width())) - wide(type.low);
  const Term unsignedValue = fromLinear(exact(shifted));
  const Term value =
      unsignedValue - floorQuotient(unsignedValue, int64_t{1} << a.width()) * wide(type.size());
  return extract(value + wide(type.low), 0, width);
}

}  // namespace lanesmith::term

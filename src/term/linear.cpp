// Linear forms, and the arithmetic on bounded terms that they settle.
#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "support/arithmetic.h"
#include "term/state.h"

namespace lanesmith::term {
namespace {

int64_t wrapped(Wide value) { return static_cast<int64_t>(static_cast<uint64_t>(value)); }

Linear atom(Term term) {
  if (term.isConstant()) return {{}, term.signedValue()};
  return {{{&term.node(), 1}}, 0};
}

/// A form that equals the 64-bit `term` over the integers, and not just modulo 2^64.
Linear exact(Term term) {
  const Linear linear = toLinear(term);
  return linear.range().within(signedRange(64)) ? linear : atom(term);
}

/// `b - a` over the integers, for terms of 64 bits, if their forms tell it.
std::optional<Linear> difference(Term a, Term b) {
  // The forms' difference is right modulo 2^64, so it is the true one unless the two can lie that far apart.
  Linear related = toLinear(b).add(toLinear(a), -1);
  const Range range = related.range();
  const Wide modulus = Wide{1} << 64;
  const Range excess = rangeOf(b) - rangeOf(a) - range;
  if (excess.high >= modulus || excess.low <= -modulus) return std::nullopt;
  return related;
}

/// Holds `b - a` over the integers.
Range distance(Term a, Term b) {
  const Range apart = rangeOf(b) - rangeOf(a);
  const std::optional<Linear> related = difference(a, b);
  return related ? apart.intersect(related->range()) : apart;
}

/// Whether some part of `a` is missing from its `difference` with another term.
bool cancels(Term a, const Linear& difference) {
  return std::ranges::any_of(toLinear(a).parts,
                             [&](const auto& part) { return difference.coefficient(*part.first) == 0; });
}

Term compare(Kind kind, Term a, Term b) {
  if (kind == Kind::Eq) {
    const Linear apart = toLinear(a).add(toLinear(b), -1);
    if (apart.parts.empty()) return boolean(constant(a.width(), apart.constant).is(0));
    if (cancels(a, apart)) return eq(fromLinear(apart, a.width()), constant(a.width(), 0));
    return distance(zext(a, 64), zext(b, 64)).contains(0) ? Term{} : boolean(false);
  }
  a = kind == Kind::Slt ? sext(a, 64) : zext(a, 64);
  b = kind == Kind::Slt ? sext(b, 64) : zext(b, 64);
  if (kind == Kind::Ult) {
    const auto sign = [](Term term) { return rangeOf(term).low >= 0 ? 1 : rangeOf(term).high < 0 ? -1 : 0; };
    if (sign(a) == 0 || sign(b) == 0) return {};
    if (sign(a) != sign(b)) return boolean(sign(a) > 0);
  }
  const Range gap = distance(a, b);
  if (gap.low > 0 || gap.high <= 0) return boolean(gap.low > 0);
  const std::optional<Linear> related = difference(a, b);
  if (related && gap.within(signedRange(64)) && cancels(a, *related))
    return slt(wide(0), fromLinear(*related));
  return rawNode(Kind::Slt, 1, {a, b});
}

/// `linear` as `divisor` times the first plus the second, whose constant is below `divisor`.
std::pair<Linear, Linear> divideOut(const Linear& linear, int64_t divisor) {
  const Wide quotient = floorDiv(linear.constant, divisor);
  std::pair<Linear, Linear> result{{{}, wrapped(quotient)},
                                   {{}, wrapped(linear.constant - quotient * divisor)}};
  for (const auto& [node, coefficient] : linear.parts) {
    if (coefficient % divisor == 0) {
      result.first.parts.emplace_back(node, coefficient / divisor);
    } else {
      result.second.parts.emplace_back(node, coefficient);
    }
  }
  return result;
}

/// The floor of `(a + bias) / divisor`, for `a` of 64 bits.
Term floorQuotient(Term a, int64_t bias, int64_t divisor) {
  Linear linear = exact(a);
  if (__builtin_add_overflow(linear.constant, bias, &linear.constant)) return {};
  const auto [quotient, rest] = divideOut(linear, divisor);
  if (!rest.range().within(signedRange(64))) return {};
  const Term remainder = fromLinear(rest);
  const Range range = rangeOf(remainder);
  const Wide least = floorDiv(range.low, divisor);
  if (least == floorDiv(range.high, divisor)) return fromLinear(quotient) + wide(least);
  if (range.low < 0) return {};
  return fromLinear(quotient) + rawNode(Kind::UDiv, 64, {remainder, wide(divisor)});
}

Term quotient(Term a, int64_t divisor, bool isSigned) {
  const Term extended = isSigned ? sext(a, 64) : zext(a, 64);
  const Range range = rangeOf(extended);
  if (range.low < 0 && (!isSigned || range.high > 0)) return {};
  const Term result = floorQuotient(extended, range.low < 0 ? divisor - 1 : 0, divisor);
  return result.isNone() ? result : extract(result, 0, a.width());
}

Term remainder(Term a, int64_t divisor, bool isSigned) {
  if (!isSigned && std::has_single_bit(static_cast<uint64_t>(divisor))) {
    // Low bits do not depend on the multiples, however they wrap.
    if (divisor == 1) return constant(a.width(), 0);
    const int bits = std::countr_zero(static_cast<uint64_t>(divisor));
    return zext(fromLinear(divideOut(toLinear(a), divisor).second, bits), a.width());
  }
  const Term times = quotient(a, divisor, isSigned);
  return times.isNone() ? times : a - times * constant(a.width(), divisor);
}

Term withConstant(Kind kind, Term a, Term b) {
  const int width = a.width();
  const uint64_t bits = b.value();
  const bool positive = b.signedValue() > 0;
  const bool smallShift = bits < static_cast<uint64_t>(width - 1);
  switch (kind) {
    case Kind::Mul: return fromLinear(Linear{}.add(toLinear(a), b.signedValue()), width);
    case Kind::Shl: return smallShift ? a * constant(width, uint64_t{1} << bits) : Term{};
    case Kind::LShr: return smallShift ? quotient(a, int64_t{1} << bits, false) : Term{};
    case Kind::AShr: {
      const Term result = smallShift ? floorQuotient(sext(a, 64), 0, int64_t{1} << bits) : Term{};
      return result.isNone() ? result : extract(result, 0, width);
    }
    case Kind::UDiv:
    case Kind::SDiv: return positive ? quotient(a, b.signedValue(), kind == Kind::SDiv) : Term{};
    case Kind::URem:
    case Kind::SRem: return positive ? remainder(a, b.signedValue(), kind == Kind::SRem) : Term{};
    case Kind::And: {
      const Term low = positive ? b : ~b;
      if (!std::has_single_bit(low.value() + 1) || low.value() >> 62 != 0) return {};
      const Term kept = remainder(a, static_cast<int64_t>(low.value() + 1), false);
      return positive ? kept : a - kept;
    }
    default: return {};
  }
}

}  // namespace

Linear& Linear::add(const Linear& other, int64_t factor) {
  constant = wrapped(constant + Wide{other.constant} * factor);
  for (const auto& [node, coefficient] : other.parts) {
    auto at = std::ranges::lower_bound(parts, node->id, {}, [](const auto& part) { return part.first->id; });
    if (at == parts.end() || at->first != node) at = parts.emplace(at, node, 0);
    at->second = wrapped(at->second + Wide{coefficient} * factor);
    if (at->second == 0) parts.erase(at);
  }
  return *this;
}

int64_t Linear::coefficient(const Node& node) const {
  const auto part = std::ranges::find(parts, &node, &std::pair<const Node*, int64_t>::first);
  return part == parts.end() ? 0 : part->second;
}

Range Linear::range() const {
  constexpr Wide kHuge = Wide{1} << 100;
  const auto largest = [&](int sign) {
    std::vector<std::pair<const Node*, Wide>> rest;
    for (const auto& [node, factor] : parts) rest.emplace_back(node, Wide{factor} * sign);
    Wide sum = Wide{constant} * sign;
    // Newest first, so a variable that is below another is replaced by its extreme before that one is.
    for (size_t index = rest.size(); index-- > 0;) {
      const auto [node, factor] = rest[index];
      const auto limit = std::ranges::find(rest, node->bounds->limit, &std::pair<const Node*, Wide>::first);
      if (factor > 0 && limit != rest.end()) {
        limit->second += factor;
        sum -= factor;
        continue;
      }
      const Wide part = factor * (factor > 0 ? node->bounds->range.high : node->bounds->range.low);
      if (part > kHuge || part < -kHuge) return kHuge;
      sum += part;
    }
    return sum;
  };
  return {-largest(-1), largest(1)};
}

Linear toLinear(Term term) {
  if (term.isConstant()) return atom(term);
  const Node& node = term.node();
  if (term.low() != 0 || node.width != 64)
    return atom(rawNode(Kind::Concat, 64, {constant(64 - term.width(), 0), term}));
  return node.bounds->linear.parts.empty() ? atom(whole(node)) : node.bounds->linear;
}

Term fromLinear(const Linear& linear, int width) {
  Term sum = wide(0);
  Linear built;
  for (const auto& [node, coefficient] : linear.parts) {
    const Linear single{{{node, coefficient}}, 0};
    const Term part = coefficient == 1
                          ? whole(*node)
                          : rawNode(Kind::Mul, 64, std::array{whole(*node), wide(coefficient)}, &single);
    built.add(single);
    if (sum.isConstant() && part.isConstant()) {
      sum = sum + part;
    } else {
      sum = sum.is(0) ? part : rawNode(Kind::Add, 64, std::array{sum, part}, &built);
    }
  }
  const Term last = wide(linear.constant);
  if (!last.is(0))
    sum = sum.isConstant() ? sum + last : rawNode(Kind::Add, 64, std::array{sum, last}, &linear);
  return extract(sum, 0, width);
}

Term boundedBinary(Kind kind, Term a, Term b) {
  if (a.width() == 1) return {};
  if (kind == Kind::Add || kind == Kind::Sub) {
    return fromLinear(toLinear(a).add(toLinear(b), kind == Kind::Add ? 1 : -1), a.width());
  }
  if (isComparison(kind)) return compare(kind, a, b);
  return b.isConstant() ? withConstant(kind, a, b) : Term{};
}

// A minimum or a saturating difference whose comparison is open only where both arms are equal.
Term boundedIte(Term condition, Term ifTrue, Term ifFalse) {
  const auto agreeWhere = [&](bool value) {
    const Node* sole = soleVariable(condition);
    const auto known = [&](Term arm) { return arm.isConstant() || soleVariable(arm) == sole; };
    if (sole == nullptr || !known(ifTrue) || !known(ifFalse)) return false;
    for (size_t at = 0; at < sole->bounds->table.size(); ++at) {
      if ((tabulated(condition, at) != 0) == value && tabulated(ifTrue, at) != tabulated(ifFalse, at))
        return false;
    }
    return true;
  };
  if (agreeWhere(false)) return ifTrue;
  if (agreeWhere(true)) return ifFalse;
  const Node* less = wholeNode(condition, Kind::Slt);
  if (less == nullptr || less->operands[0].width() != 64) return {};
  const Range gap = distance(less->operands[0], less->operands[1]);
  const auto vanishesAt = [&](int64_t edge) {
    const Term offset = extract(less->operands[1] - less->operands[0] - wide(edge), 0, ifTrue.width());
    return eq(ifTrue - ifFalse, offset).is(1) || eq(ifFalse - ifTrue, offset).is(1);
  };
  if (gap.low == 0 && vanishesAt(0)) return ifTrue;
  return gap.high == 1 && vanishesAt(1) ? ifFalse : Term{};
}

Term boundedExtension(Term a, int width, bool isSigned) {
  if (a.low() != 0 || a.node().width != 64) {
    const bool positive = rangeOf(a).high <= signedRange(a.width()).high;
    return isSigned && positive ? zext(a, width) : Term{};
  }
  // Multiples of the narrow type's modulus do not show in it.
  Linear kept = toLinear(a);
  const auto dropped =
      std::erase_if(kept.parts, [&](const auto& part) { return constant(a.width(), part.second).is(0); });
  const Term value = dropped > 0 ? fromLinear(kept) : whole(a.node());
  const Range range = rangeOf(value);
  const Wide least = isSigned ? signedRange(a.width()).low : 0;
  const Wide wraps = (range.low - least) >> a.width();
  if (wraps == (range.high - least) >> a.width()) return extract(value - wide(wraps << a.width()), 0, width);
  if (dropped == 0) return {};
  return isSigned ? sext(extract(value, 0, a.width()), width) : zext(extract(value, 0, a.width()), width);
}

}  // namespace lanesmith::term

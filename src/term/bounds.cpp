// The range of each integer node.
#include <algorithm>
#include <cassert>

#include "support/arithmetic.h"
#include "term/state.h"

namespace lanesmith::term {
namespace {

Range fullRange(int width) { return width == 64 ? signedRange(64) : unsignedRange(width); }

Wide valueOf(int width, uint64_t bits) { return width == 64 ? Wide{static_cast<int64_t>(bits)} : Wide{bits}; }

Range choiceOf(const Node& node) {
  Range a = intervalOf(node.operands[1]);
  const Range b = intervalOf(node.operands[2]);
  // An arm that is the tested sum, less a constant, is taken only above the threshold.
  if (const std::optional<Literal> test = asLiteral(node.operands[0]); test && node.width == 64) {
    const Linear arm = toLinear(node.operands[1]);
    if (!arm.parts.empty() && node.operands[1].node().bounds->exact &&
        arm.parts == toLinear(whole(*test->subject)).parts)
      a.low = a.nearest(Wide{test->threshold} + 1 + arm.constant);
  }
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// The range of an operation's result, from those of its operands. A product's may overflow its width.
Range estimate(const Node& node) {
  const Range full = fullRange(node.width);
  if (node.kind == Kind::Ite) return choiceOf(node);
  if (node.kind == Kind::SignExtend) return node.width == 64 ? signedRange(node.operands[0].width()) : full;
  if (node.kind == Kind::Concat) {
    if (!node.operands[0].is(0)) return full;
    return node.operands.size() == 2 ? intervalOf(node.operands[1])
                                     : unsignedRange(node.width - node.operands[0].width());
  }
  if (node.operands.size() != 2 || node.width == 1) return full;
  if (node.width == 64 && isProduct(node))
    return productOf(node.operands[0].node().bounds->unwrapped, node.operands[1].node().bounds->unwrapped);
  const Range a = intervalOf(node.operands[0]);
  const Range b = intervalOf(node.operands[1]);
  if (const std::optional<Quotient> quotient = asQuotient(node))
    return {floorDiv(a.low, quotient->divisor), floorDiv(a.high, quotient->divisor)};
  if (a.low < 0 || b.low < 0) return full;
  if (node.kind == Kind::And) return {0, std::min(a.high, b.high)};
  if (node.kind == Kind::LShr) return {0, a.high};
  if (node.kind == Kind::UDiv && b.low > 0) return {a.low / b.high, a.high / b.low};
  if (node.kind == Kind::URem && b.low > 0) return {0, b.high - 1};
  return full;
}

Term variableIn(Pool& pool, Symbol symbol, Range range, Term limit) {
  assert(range.size() > 0 && range.within(signedRange(64)));
  if (range.size() == 1) return wide(range.low);
  const auto [node, isNew] = intern(pool, {.kind = Kind::Variable, .width = 64, .symbol = symbol});
  if (isNew)
    node->bounds =
        &pool.state().bounds.emplace_back(Bounds{.range = range, .unwrapped = range, .limit = limit});
  assert(node->bounds != nullptr && node->bounds->limit == limit);
  return whole(*node);
}

}  // namespace

void attachBounds(Node& node, const Linear* linear) {
  Bounds& bounds = node.pool->state().bounds.emplace_back();
  node.bounds = &bounds;
  if (linear != nullptr) bounds.linear = *linear;
  bounds.fromData = std::ranges::any_of(node.operands, isFromData);
  bounds.unwrapped = linear != nullptr ? intervalOf(*linear) : estimate(node);
  bounds.exact = bounds.unwrapped.within(fullRange(node.width));
  bounds.range = bounds.exact ? bounds.unwrapped : fullRange(node.width);
}

Term boundedVariable(Pool& pool, Symbol symbol, Range range) { return variableIn(pool, symbol, range, {}); }

Term below(Pool& pool, Symbol symbol, Term limit) {
  const Range range = rangeOf(limit);
  return variableIn(pool, symbol, {0, std::max<Wide>(range.high - 1, 1)}, limit);
}

Term limitOf(const Node& node) { return node.bounds != nullptr ? node.bounds->limit : Term{}; }

const Function& integerFunction() {
  static const Function kInteger{.name = "integer",
                                 .width = 64,
                                 .define = [](Pool&, std::span<const Term> x) { return zext(x[0], 64); }};
  return kInteger;
}

Term asInteger(Term data) {
  if (isBounded(data)) return data;
  const std::array operands{data};
  const auto [node, isNew] =
      intern(*data.node().pool,
             {.kind = Kind::Apply, .width = 64, .operands = operands, .function = &integerFunction()});
  const Range range = fullRange(data.width());
  if (isNew) {
    node->bounds = &node->pool->state().bounds.emplace_back(
        Bounds{.range = range, .unwrapped = range, .fromData = true});
  }
  return extract(whole(*node), 0, data.width());
}

bool isFromData(Term term) {
  return !term.isConstant() && (!isBounded(term) || term.node().bounds->fromData);
}

Range intervalOf(Term term) {
  if (term.isConstant()) return {valueOf(term.width(), term.value()), valueOf(term.width(), term.value())};
  if (term.node().bounds == nullptr) return fullRange(term.width());
  const Range all = term.node().bounds->range;
  if (term.width() == term.node().width) return all;
  const Range shifted{all.low >> term.low(), all.high >> term.low()};
  const Wide wraps = shifted.low >> term.width();
  if (wraps != shifted.high >> term.width()) return fullRange(term.width());
  return {shifted.low - (wraps << term.width()), shifted.high - (wraps << term.width())};
}

Range intervalOf(const Linear& linear) {
  Range sum{linear.constant, linear.constant};
  bool open[2] = {false, false};
  for (const auto& [node, factor] : linear.parts) {
    const Range part = productOf(node->bounds->unwrapped, {factor, factor});
    open[0] |= part.low <= -kUnbounded;
    open[1] |= part.high >= kUnbounded;
    sum = {sum.low + part.low, sum.high + part.high};
  }
  return {open[0] ? -kUnbounded : std::clamp(sum.low, -kUnbounded, kUnbounded - 1),
          open[1] ? kUnbounded : std::clamp(sum.high, 1 - kUnbounded, kUnbounded)};
}

Range rangeOf(const Linear& linear) {
  const Range interval = intervalOf(linear);
  const uint64_t content = linear.content();
  if (content == 0 || content > INT64_MAX) return interval;
  // Sums that differ by a factor and a constant are asked about as one.
  const int64_t factor = static_cast<int64_t>(content) * (linear.parts[0].coefficient < 0 ? -1 : 1);
  auto parts = linear.parts;
  for (auto& [node, coefficient] : parts) {
    if (coefficient == INT64_MIN) return interval;
    coefficient /= factor;
  }
  const Range range = productOf(deduceRange(parts), {factor, factor});
  return {range.low <= -kUnbounded ? interval.low : std::max(interval.low, range.low + linear.constant),
          range.high >= kUnbounded ? interval.high : std::min(interval.high, range.high + linear.constant)};
}

Range rangeOf(Term term) {
  if (term.isConstant() || !isBounded(term)) return intervalOf(term);
  return rangeOf(exact(zext(term, 64))).intersect(intervalOf(term));
}

}  // namespace lanesmith::term

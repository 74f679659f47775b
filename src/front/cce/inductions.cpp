// Closed forms for the variables of a loop, and the number of its trips.
#include <algorithm>
#include <bit>

#include "front/cce/lowering.h"

namespace lanesmith::front::cce {
namespace {

using ir::Element;

/// Sums of a few such numbers cannot overflow 64 bits.
constexpr Range kModerate{-(__int128{1} << 60), __int128{1} << 60};

Element counterType(const Type& type) { return type.is(Type::Kind::Pointer) ? Element::S64 : type.element; }

Comparison mirrored(Comparison test) {
  std::swap(test.left, test.right);
  test.op = test.op == Operator::Less           ? Operator::Greater
            : test.op == Operator::Greater      ? Operator::Less
            : test.op == Operator::LessEqual    ? Operator::GreaterEqual
            : test.op == Operator::GreaterEqual ? Operator::LessEqual
                                                : test.op;
  return test;
}

}  // namespace

std::vector<Lowering::Induction> Lowering::inductions(const Probe& found) {
  std::vector<Induction> regular;
  for (const Carrier& each : found.carriers) {
    const std::array cells{locals_.find(each.at), found.entry.find(each.at), found.exit.find(each.at)};
    const auto isNumber = [&](const Cell* cell) {
      return cell != nullptr && std::holds_alternative<Affine>(cell->value) &&
             cell->type->bytes == each.type->bytes;
    };
    if (!std::ranges::all_of(cells, isNumber) || !each.carried.is(ir::Type::Kind::Scalar) ||
        each.carried.element == Element::I1) {
      continue;
    }
    const Affine current = integer(cells[1]->value);
    const Affine next = integer(cells[2]->value);
    Induction induction{each.at, each.type, *integers_.split(current).offset.asAtom(),
                        integer(cells[0]->value)};
    const std::optional<Countdown> left = integers_.countdownOf(next);
    if (left && left->start == current && each.type->element == Element::U32) {
      induction.countdown = left->amount;
    } else if (integers_.visible(next - current, code_.depth())) {
      induction.step = next - current;
    } else {
      continue;
    }
    regular.push_back(std::move(induction));
  }
  return regular;
}

void Lowering::advance(std::span<const Induction> inductions, const Affine& trips) {
  for (const Induction& each : inductions) {
    const Element type = counterType(*each.type);
    if (each.countdown == 0) {
      store(each.at, *each.type, each.start + integers_.binary(Operator::Multiply, each.step, trips, type));
    } else {
      const Affine left = integers_.exact(each.start, type) - trips * each.countdown;
      store(each.at, *each.type, integers_.maximum(left, {}, Element::S64));
    }
  }
}

std::optional<Lowering::TripCount> Lowering::tripCount(const Probe& found,
                                                       std::span<const Induction> inductions) {
  const auto isJump = [](const Carrier& each) { return each.at.object == flag(Jump::Break).object; };
  if (!found.test || std::ranges::any_of(found.carriers, isJump)) return std::nullopt;
  const int depth = code_.depth();
  const Comparison test = integers_.visible(found.test->left, depth) ? mirrored(*found.test) : *found.test;
  if (!integers_.visible(test.right, depth)) return std::nullopt;

  for (const Induction& counter : inductions) {
    Affine rest = test.left;
    if (rest.terms.erase(counter.placeholder) == 0 || !integers_.visible(rest, depth)) continue;
    if (counter.countdown == 0) return counterTrips(test, counter);
    // `while (left > 0)`, where `plt` counts down.
    const bool testsZero =
        test.left.asAtom() && test.right == Affine{0} && Range::of(Element::U32).within(Range::of(test.type));
    if (!testsZero || (test.op != Operator::Greater && test.op != Operator::NotEqual)) break;
    const Affine count = integers_.exact(counter.start, Element::U32) + Affine{counter.countdown - 1};
    const Affine trips = integers_.binary(Operator::Divide, count, {counter.countdown}, Element::S64);
    return TripCount{trips, {0, std::max<__int128>(integers_.range(trips).high - 1, 0)}};
  }
  return std::nullopt;
}

/// `test.left` is a multiple of the counter plus an invariant, and `test.right` is invariant. As long as
/// nothing wraps around, the left side moves by a fixed stride, and the trips are a quotient.
std::optional<Lowering::TripCount> Lowering::counterTrips(Comparison test, const Induction& counter) {
  const Element own = counterType(*counter.type);
  const int64_t scale = test.left.terms.at(counter.placeholder);
  if (!counter.step.terms.empty()) return std::nullopt;
  const int64_t step = wrap(counter.step.constant, signless(own));
  const Range product{__int128{step} * scale, __int128{step} * scale};
  if (step == 0 || !product.within(Range::of(Element::S32))) return std::nullopt;
  const bool rises = product.low > 0;
  const int64_t stride = std::abs(step * scale);

  const Affine initial = integers_.exact(integers_.split(counter.start).offset, own);
  const Affine first =
      integers_.exact(test.left + (initial - Affine::of(counter.placeholder)) * scale, test.type);
  const Affine bound = integers_.exact(test.right, test.type);
  Affine low = rises ? first : bound;
  Affine high = rises ? bound : first;
  const bool isInclusive = test.op == (rises ? Operator::LessEqual : Operator::GreaterEqual);
  const bool meetsBound =
      test.op == Operator::NotEqual && (high - low).over(stride) && integers_.range(high - low).low >= 0;
  if (test.op != (rises ? Operator::Less : Operator::Greater) && !isInclusive && !meetsBound)
    return std::nullopt;
  if (!integers_.range(low, test.type).within(kModerate)) return std::nullopt;

  TripCount count;
  const auto require = [&](const Affine& condition) {
    if (condition != Affine{1}) count.requisites.push_back(condition);
  };
  // A signed bound of 64 bits needs no check: to overflow, the counter would have to run for centuries.
  const bool isHuge = !integers_.range(high, test.type).within(kModerate);
  if (isHuge && (isInclusive || integers_.range(low, test.type).low < 0)) return std::nullopt;
  if (isHuge && !isSigned(test.type)) {
    const Affine limit{static_cast<int64_t>(kModerate.high)};
    require(integers_.compare(Operator::LessEqual, high, limit, test.type));
    high = integers_.minimum(high, limit, test.type);
  }
  if (isInclusive) high = high + Affine{1};
  const Affine distance =
      integers_.range(high - low).low >= 0 ? high - low : integers_.maximum(high, low, Element::S64) - low;
  const std::optional<Affine> whole = distance.over(stride);
  count.trips =
      whole ? *whole
            : integers_.binary(Operator::Divide, distance + Affine{stride - 1}, {stride}, Element::U64);

  // Each moving value must still fit its type when the test fails. Until then it lies in between.
  __int128 most = integers_.range(count.trips, Element::U64).high;
  const auto requireFit = [&](const Affine& start, int64_t change, Element type, __int128 farthest) {
    const Range starts = integers_.range(start, type);
    const __int128 edge = change > 0 ? Range::of(type).high : Range::of(type).low;
    if (edge > kModerate.high || edge < kModerate.low || (change > 0 ? farthest <= edge : farthest >= edge))
      return;
    most = std::min(most, (edge - (change > 0 ? starts.low : starts.high)) / change);
    require(integers_.compare(change > 0 ? Operator::LessEqual : Operator::GreaterEqual,
                              start + count.trips * change, {static_cast<int64_t>(edge)}, Element::S64));
  };
  const __int128 farthest = rises ? integers_.range(high).high + stride - 1
                                  : integers_.range(low).low - stride + (isInclusive ? 0 : 1);
  requireFit(first, step * scale, test.type, farthest);
  if (ir::bits(own) < ir::bits(test.type)) {
    const __int128 unknown = step > 0 ? kModerate.high : kModerate.low;
    if (isHuge && isSigned(test.type)) {
      // The product of the trips and the step could overflow, so bound the trips by themselves too.
      require(integers_.compare(Operator::LessEqual, count.trips, {int64_t{1} << 32}, Element::U64));
    }
    requireFit(initial, step, own, test.left.asAtom() ? farthest : unknown);
  }
  if (std::ranges::count(count.requisites, Affine{0}) > 0) return std::nullopt;
  // To call a wrap-around a fault is fair only if the loop would then go on for ever, or for billions of
  // bytes.
  const bool repeats = std::has_single_bit(static_cast<uint64_t>(std::abs(step))) &&
                       integers_.range(test.left).within(Range::of(test.type));
  if (!count.requisites.empty() && ir::bits(own) < 32 && !repeats) return std::nullopt;
  count.index = {0, std::max<__int128>(most - 1, 0)};
  return count;
}

}  // namespace lanesmith::front::cce

#include "front/cce/inductions.h"

#include <algorithm>

namespace lanesmith::front::cce {
namespace {

using ir::Element;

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

std::vector<Induction> inductionsOf(Integers& integers, const Probe& found, const Locals& before, int depth) {
  std::vector<Induction> regular;
  for (const Carrier& each : found.carriers) {
    const std::array cells{before.find(each.at), found.entry.find(each.at), found.exit.find(each.at)};
    const auto isNumber = [&](const Cell* cell) {
      return cell != nullptr && std::holds_alternative<Affine>(cell->value) &&
             cell->type->bytes == each.type->bytes;
    };
    if (!std::ranges::all_of(cells, isNumber) || !each.carried.is(ir::Type::Kind::Scalar) ||
        each.carried.element == Element::I1) {
      continue;
    }
    const Affine current = std::get<Affine>(cells[1]->value);
    const Affine next = std::get<Affine>(cells[2]->value);
    Induction induction{each.at, each.type, *integers.split(current).offset.asBasis(),
                        std::get<Affine>(cells[0]->value)};
    const std::optional<Countdown> left = integers.countdownOf(next);
    if (left && left->start == current && each.type->element == Element::U32) {
      induction.countdown = left->amount;
    } else if (integers.visible(next - current, depth)) {
      induction.step = next - current;
    } else {
      continue;
    }
    regular.push_back(std::move(induction));
  }
  return regular;
}

Affine valueAfter(Integers& integers, const Induction& induction, const Affine& trips) {
  const Element type = counterType(*induction.type);
  if (induction.countdown == 0)
    return induction.start + integers.binary(Operator::Multiply, induction.step, trips, type);
  return integers.maximum(integers.exact(induction.start, type) - trips * induction.countdown, {},
                          Element::S64);
}

std::optional<TripCount> tripCount(Integers& integers, const Probe& found,
                                   std::span<const Induction> inductions, int depth) {
  if (!found.test) return std::nullopt;
  const Comparison test = integers.visible(found.test->left, depth) ? mirrored(*found.test) : *found.test;
  if (!integers.visible(test.right, depth)) return std::nullopt;

  for (const Induction& counter : inductions) {
    const Affine rest =
        test.left - Affine::of(counter.placeholder, test.left.coefficient(counter.placeholder));
    if (rest == test.left || !integers.visible(rest, depth)) continue;
    if (counter.countdown == 0) {
      if (!counter.step.isConstant()) break;
      const Element type = counterType(*counter.type);
      return countTrips(integers, test,
                        {counter.placeholder, type, integers.split(counter.start).offset,
                         wrap(counter.step.constant, signless(type))});
    }
    // `while (left > 0)`, where `plt` counts down.
    const bool testsZero = test.left.asBasis() && test.right == Affine{0} &&
                           ir::valuesOf(Element::U32).within(ir::valuesOf(test.type));
    if (!testsZero || (test.op != Operator::Greater && test.op != Operator::NotEqual)) break;
    const Affine count = integers.exact(counter.start, Element::U32) + Affine{counter.countdown - 1};
    const Affine trips = integers.binary(Operator::Divide, count, {counter.countdown}, Element::S64);
    return TripCount{trips, {0, std::max<Wide>(integers.range(trips).high - 1, 0)}};
  }
  return std::nullopt;
}

}  // namespace lanesmith::front::cce

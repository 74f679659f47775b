// Closed forms for the variables of a loop, and the number of its trips.
#include <algorithm>

#include "front/cce/lowering.h"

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

std::optional<TripCount> Lowering::tripCount(const Probe& found, std::span<const Induction> inductions) {
  const auto isJump = [](const Carrier& each) { return each.at.object == flag(Jump::Break).object; };
  if (!found.test || std::ranges::any_of(found.carriers, isJump)) return std::nullopt;
  const int depth = code_.depth();
  const Comparison test = integers_.visible(found.test->left, depth) ? mirrored(*found.test) : *found.test;
  if (!integers_.visible(test.right, depth)) return std::nullopt;

  for (const Induction& counter : inductions) {
    Affine rest = test.left;
    if (rest.terms.erase(counter.placeholder) == 0 || !integers_.visible(rest, depth)) continue;
    if (counter.countdown == 0) {
      if (!counter.step.isConstant()) break;
      const Element type = counterType(*counter.type);
      return countTrips(integers_, test,
                        {counter.placeholder, type, integers_.split(counter.start).offset,
                         wrap(counter.step.constant, signless(type))});
    }
    // `while (left > 0)`, where `plt` counts down.
    const bool testsZero = test.left.asAtom() && test.right == Affine{0} &&
                           ir::valuesOf(Element::U32).within(ir::valuesOf(test.type));
    if (!testsZero || (test.op != Operator::Greater && test.op != Operator::NotEqual)) break;
    const Affine count = integers_.exact(counter.start, Element::U32) + Affine{counter.countdown - 1};
    const Affine trips = integers_.binary(Operator::Divide, count, {counter.countdown}, Element::S64);
    return TripCount{trips, {0, std::max<Wide>(integers_.range(trips).high - 1, 0)}};
  }
  return std::nullopt;
}

}  // namespace lanesmith::front::cce

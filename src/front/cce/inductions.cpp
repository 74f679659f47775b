#include "front/cce/inductions.h"

#include <algorithm>

namespace lanesmith::front::cce {
namespace {

using ir::Element;

Element counterType(const Type& type) { return type.is(Type::Kind::Pointer) ? Element::S64 : type.element; }

/// The `Numbers` of one cell, in a loop that stands at this `depth` of regions.
struct CellNumbers {
  Integers& integers;
  const Type& type;
  Affine current;
  int depth = 0;

  [[nodiscard]] std::optional<Affine> beforeClamp(const Affine& next) const {
    const std::optional<Countdown> left = integers.countdownOf(next);
    if (!left || left->start != current || type.element != Element::U32) return std::nullopt;
    return current - left->amount;
  }
  [[nodiscard]] bool holds(const Induction<Affine>& induction) const {
    return integers.visible(induction.step, depth);
  }
  [[nodiscard]] Affine times(const Affine& step, const Affine& trips) const {
    return integers.binary(Operator::Multiply, step, trips, counterType(type));
  }
  [[nodiscard]] Affine leftOf(const Affine& start, const Affine& step, const Affine& trips) const {
    return integers.maximum(integers.exact(start, type.element) + trips * step.constant, {}, Element::S64);
  }
};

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

std::vector<InductionVariable> inductionsOf(Integers& integers, const Probe& found, const Locals& before,
                                            int depth) {
  std::vector<InductionVariable> regular;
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
    if (const auto induction =
            findInduction(CellNumbers{integers, *each.type, current, depth},
                          std::get<Affine>(cells[0]->value), current, std::get<Affine>(cells[2]->value)))
      regular.push_back({*induction, each.at, each.type, *integers.split(current).offset.asBasis()});
  }
  return regular;
}

Affine valueAfter(Integers& integers, const InductionVariable& induction, const Affine& trips) {
  return induction.after(CellNumbers{integers, *induction.type}, trips);
}

std::optional<TripCount> tripCount(Integers& integers, const Probe& found,
                                   std::span<const InductionVariable> inductions, int depth) {
  if (!found.test) return std::nullopt;
  const Comparison test = integers.visible(found.test->left, depth) ? mirrored(*found.test) : *found.test;
  if (!integers.visible(test.right, depth)) return std::nullopt;

  for (const InductionVariable& counter : inductions) {
    const Affine rest =
        test.left - Affine::of(counter.placeholder, test.left.coefficient(counter.placeholder));
    if (rest == test.left || !integers.visible(rest, depth)) continue;
    if (!counter.stopsAtZero) {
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
    const int64_t amount = -counter.step.constant;
    const Affine count = integers.exact(counter.start, Element::U32) + Affine{amount - 1};
    const Affine trips = integers.binary(Operator::Divide, count, {amount}, Element::S64);
    return TripCount{trips, {0, std::max<Wide>(integers.range(trips).high - 1, 0)}};
  }
  return std::nullopt;
}

}  // namespace lanesmith::front::cce

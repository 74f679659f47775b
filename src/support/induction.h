// The induction analysis: which numbers a loop moves steadily, and what they hold after some trips.
//
// It works in any kind of number. The reader of C++ has sums of SSA values, `analysis` has polynomials, and a
// proof has terms. Each gives a class `Numbers`, for one variable of one loop, with these members:
//
//   beforeClamp(next)               `x`, if `next` may be `max(x, 0)`
//   holds(induction)                whether the variable moves like this; it may put the step in better terms
//   times(step, trips)              their product, in the variable's type
//   leftOf(start, step, trips)      `max(start + step * trips, 0)`, where `start` has no sign and nothing
//   wraps
#pragma once

#include <optional>

namespace lanesmith {

template <typename Number>
struct Induction {
  Number start;
  Number step;
  bool stopsAtZero = false;  ///< It counts down, as the count of a tail mask does.

  template <typename Numbers>
  [[nodiscard]] Number after(const Numbers& numbers, const Number& trips) const {
    return stopsAtZero ? numbers.leftOf(start, step, trips) : start + numbers.times(step, trips);
  }
};

/// For a variable that is `start` before the loop, and that a trip takes from the placeholder `current` to
/// `next`.
template <typename Numbers, typename Number>
[[nodiscard]] std::optional<Induction<Number>> findInduction(const Numbers& numbers, const Number& start,
                                                             const Number& current, const Number& next) {
  if (Induction<Number> steps{start, next - current}; numbers.holds(steps)) return steps;
  if (const std::optional<Number> unclamped = numbers.beforeClamp(next)) {
    if (Induction<Number> counts{start, *unclamped - current, true}; numbers.holds(counts)) return counts;
  }
  return std::nullopt;
}

}  // namespace lanesmith

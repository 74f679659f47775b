// Closed forms for the variables of a C++ loop, and the number of its trips.
#pragma once

#include "front/cce/carriers.h"
#include "front/cce/trip_count.h"

namespace lanesmith::front::cce {

/// One pass over a loop's body, with a placeholder for each cell that it changes.
struct Probe {
  std::vector<Carrier> carriers;
  Locals entry;
  Locals exit;
  std::optional<Comparison> test;  ///< The loop's condition, if it is a comparison with no effects.
};

/// How a cell changes with each trip: by `step`, or down to 0 by `countdown`.
struct Induction {
  Local at;
  const Type* type = nullptr;
  Atom placeholder;
  Affine start;
  Affine step;
  int64_t countdown = 0;
};

/// `before` is the state on entry to the loop, which stands at this `depth` of regions.
[[nodiscard]] std::vector<Induction> inductionsOf(Integers& integers, const Probe& found,
                                                  const Locals& before, int depth);
/// For a loop that no jump leaves.
[[nodiscard]] std::optional<TripCount> tripCount(Integers& integers, const Probe& found,
                                                 std::span<const Induction> inductions, int depth);
[[nodiscard]] Affine valueAfter(Integers& integers, const Induction& induction, const Affine& trips);

}  // namespace lanesmith::front::cce

// Closed forms for the variables of a C++ loop, and the number of its trips.
#pragma once

#include "front/cce/carriers.h"
#include "front/cce/trip_count.h"
#include "support/induction.h"

namespace lanesmith::front::cce {

/// One pass over a loop's body, with a placeholder for each cell that it changes.
struct Probe {
  std::vector<Carrier> carriers;
  Locals entry;
  Locals exit;
  std::optional<Comparison> test;  ///< The loop's condition, if it is a comparison with no effects.
};

/// A cell that the loop moves steadily. The step of one that stops at zero is a constant.
struct InductionVariable : Induction<Affine> {
  Local at;
  const Type* type = nullptr;
  Atom placeholder;
};

/// `before` is the state on entry to the loop, which stands at this `depth` of regions.
[[nodiscard]] std::vector<InductionVariable> inductionsOf(Integers& integers, const Probe& found,
                                                          const Locals& before, int depth);
/// For a loop that no jump leaves.
[[nodiscard]] std::optional<TripCount> tripCount(Integers& integers, const Probe& found,
                                                 std::span<const InductionVariable> inductions, int depth);
[[nodiscard]] Affine valueAfter(Integers& integers, const InductionVariable& induction, const Affine& trips);

}  // namespace lanesmith::front::cce

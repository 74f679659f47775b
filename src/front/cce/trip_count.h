// How many times a loop runs, from its counter and its test.
#pragma once

#include <vector>

#include "front/cce/integers.h"

namespace lanesmith::front::cce {

/// An integer, or the offset of a pointer, that each trip moves by a constant.
struct Counter {
  Atom placeholder;  ///< Stands for it in the test.
  ir::Element type = ir::Element::S32;
  Affine start;
  int64_t step = 0;
};

struct TripCount {
  Affine trips;
  Range index;  ///< Of a trip, counted from 0.
  /// The count is right where these hold. Elsewhere the counter wraps around, and the loop goes on for ever
  /// or for billions of bytes.
  std::vector<Affine> requisites;
};

/// `test.left` is a multiple of the counter plus an invariant, and `test.right` is invariant.
[[nodiscard]] std::optional<TripCount> countTrips(Integers& integers, const Comparison& test,
                                                  const Counter& counter);

}  // namespace lanesmith::front::cce

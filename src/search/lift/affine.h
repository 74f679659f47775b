#pragma once

#include <cstdint>

#include "ir/program.h"
#include "support/affine.h"
#include "support/arithmetic.h"

namespace lanesmith::lift {

/// A constant plus multiples of atoms. An atom is an SSA value; a loop's induction variable stands for the
/// number of trips completed. A pointer counts bytes. Nothing wraps here: the proof finds it if that matters.
using Affine = AffineForm<ir::ValueId>;

/// From 0 up to `b`, also for a negative `a`.
[[nodiscard]] constexpr int64_t floorMod(int64_t a, int64_t b) { return (a % b + b) % b; }

}  // namespace lanesmith::lift

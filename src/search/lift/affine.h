#pragma once

#include <cstdint>

#include "ir/program.h"
#include "support/affine.h"
#include "support/arithmetic.h"

namespace lanesmith::lift {

/// A constant plus multiples of atoms. An atom is an SSA value; a loop's induction variable stands for the
/// number of trips completed. A pointer counts bytes. Nothing wraps here: the proof finds it if that matters.
using Affine = AffineForm<ir::ValueId>;

}  // namespace lanesmith::lift

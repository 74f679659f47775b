#pragma once

#include "opt/nest.h"

namespace lanesmith::opt {

/// Takes the maximum or minimum of a row of widened f16 before the widening. That may change the bits of a
/// NaN.
[[nodiscard]] bool narrowExtremes(LoopNest& nest);

}  // namespace lanesmith::opt

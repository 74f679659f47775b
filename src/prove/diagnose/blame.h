#pragma once

#include <string>
#include <vector>

#include "prove/check/goals.h"

namespace lanesmith::prove {

/// Lines that say where the target makes the wrong value of `goal`, or loses the right one, and where it
/// stores it. It runs the target once more in `trial`, whose goal this is. `withMask` also says where
/// the mask of that store is made.
[[nodiscard]] std::vector<std::string> blame(Trial& trial, const Goal& goal, bool withMask);

}  // namespace lanesmith::prove

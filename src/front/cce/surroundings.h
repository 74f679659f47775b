// What new code in the place of a vector function may use, and what it could not keep.
#pragma once

#include "front/cce/inputs.h"
#include "front/cce/objects.h"

namespace lanesmith::front::cce {

/// The variables and constants that can be spelt at this point.
[[nodiscard]] std::vector<Variable> variablesAround(const Unit& unit, const Inputs& inputs, Objects& objects);

/// Why the vector scope that has just run cannot be replaced; empty if it can.
[[nodiscard]] std::string obstacleOf(const Unit& unit, const Inputs& inputs, const Locals& beforeScope);

}  // namespace lanesmith::front::cce

// What the compiler knows and the IR does not say.
#pragma once

#include "lanesmith/Rules.h"

namespace lanesmith {

using Options = table::Options;

}  // namespace lanesmith

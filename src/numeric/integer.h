#pragma once

#include "numeric/operations.h"

namespace lanesmith::numeric {

/// Gives `function` the circuit and the order of an exact operation on integers. Throws `Error` where that
/// needs more than 64 bits.
void defineInteger(term::Function& function, Operation operation, ir::Element element, bool saturates);

}  // namespace lanesmith::numeric

#pragma once

#include <optional>

#include "isa/isa.h"

namespace lanesmith::lift {

/// Takes each logical maximum or minimum of widened 16-bit floats before the widening. Magnitudes are
/// compared as integers, since they order as their bits do. That may change the bits of a NaN. None if
/// nothing changes.
[[nodiscard]] std::optional<ir::Function> narrowExtremes(const isa::Isa& isa, const ir::Function& function);

}  // namespace lanesmith::lift

#pragma once

#include "ir/program.h"

namespace lanesmith::emit {

/// For a language in which each conversion decides its own saturation: writes into every `sat` what the CTRL
/// register on entry decides. A function that sets CTRL itself stays as it is.
[[nodiscard]] ir::Function withExplicitSaturation(ir::Function function);

}  // namespace lanesmith::emit

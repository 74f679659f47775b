// Programs to CCE source.
#pragma once

#include <string>

#include "ir/program.h"

namespace lanesmith::emit {

/// A whole file that holds `function`, and needs no include. If the function was not read from CCE and CTRL
/// matters to it, the code clears bit 60 first and restores the register last. Throws a located `Error` for
/// an op that has no CCE form.
[[nodiscard]] std::string printCce(const ir::Function& function);

}  // namespace lanesmith::emit

// `optimize --all`.
#pragma once

#include "cli/command.h"
#include "driver/optimize/optimize.h"

namespace lanesmith::cli {

/// What the command line asks for one function. Throws `Error`.
using OptionsReader =
    std::function<driver::OptimizeOptions(const Invocation&, const ir::Function&, std::string_view fileText)>;

[[nodiscard]] Exit optimizeAll(const Invocation& invocation, const OptionsReader& optionsFor);

}  // namespace lanesmith::cli

// What the commands that predict cycles take from the command line.
#pragma once

#include "cli/command.h"
#include "cost/cost.h"

namespace lanesmith::cli {

/// The file of `--timing`, or the built-in one.
[[nodiscard]] cost::Timing loadTiming(const Invocation& invocation);

/// The deadline, and the scalars that `--arg` fixes. A range is costed at its upper end.
[[nodiscard]] cost::Options costOptions(const Invocation& invocation, const ir::Function& function);

}  // namespace lanesmith::cli

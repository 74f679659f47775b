// Programs to the `ave` dialect of AscendNPU IR.
#pragma once

#include <string>
#include <string_view>

#include "ir/program.h"

namespace lanesmith::emit {

/// A whole file that holds `function` as a vector function. Throws a located `Error` for an op that the
/// dialect lacks (see `ir::ascendnpu::hasInstruction`), or that cannot stand in a vector function, such as
/// DMA.
[[nodiscard]] std::string printAve(const ir::Function& function);

/// `text` with a new body for `function`, if it was read from there as a vector function. Otherwise
/// `printAve`.
[[nodiscard]] std::string spliceAve(std::string_view text, const ir::Function& function);

}  // namespace lanesmith::emit

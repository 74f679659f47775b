// The parts of a logical kernel that are no chains. They get one fixed lowering, in contiguous registers, and
// so fix the layouts of the chains around them.
#pragma once

#include "isa/isa.h"

namespace lanesmith::lift {

/// Takes a logical vector and gives its registers. A chain ends here as it does at a store.
inline constexpr std::string_view kSplit = "lanesmith.split";

/// Lowers reductions, and the vectors that loops carry and branches give. What it cannot lower stays.
[[nodiscard]] ir::Function lowerEdges(const isa::Isa& isa, ir::Function function);

}  // namespace lanesmith::lift

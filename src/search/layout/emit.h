#pragma once

#include <span>

#include "search/assembler.h"
#include "search/layout/choices.h"

namespace lanesmith::search::layout {

/// Assembles the program that `plan` describes. Its choices are in the order in which the search made them.
[[nodiscard]] Assembler assemble(const Tile& tile, const Graph& graph, const Choices& choices,
                                 std::span<const Choice> plan);

}  // namespace lanesmith::search::layout

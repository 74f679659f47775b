#pragma once

#include <optional>

#include "search/lift/analysis.h"
#include "search/lift/tile.h"

namespace lanesmith::lift {

/// Replaces each chain of ops on one value of 8 or 16 bits by a shorter one with the same truth table: at
/// most two conversions, or shifts and a mask. None if no chain has one.
[[nodiscard]] std::optional<Tile> collapseChains(const Analysis& analysis, const Tile& tile);

}  // namespace lanesmith::lift

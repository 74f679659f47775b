// A gather can read any register, so only the likely ones are tried: those that hold a goal's items in the
// order of the input they come from.
#pragma once

#include <optional>
#include <vector>

#include "search/bytes/goal.h"
#include "search/bytes/indices.h"

namespace lanesmith::search::bytes {

struct Gather {
  Lanes source;
  Indices indices;
};

[[nodiscard]] std::vector<Gather> gathersFor(const Tile& tile, const Lanes& goal);

/// The first lane of `goal` whose item cannot share such a register with those before it, if there is one.
[[nodiscard]] std::optional<int> firstLaneOutOfReach(const Tile& tile, const Lanes& goal);

}  // namespace lanesmith::search::bytes

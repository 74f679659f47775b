// Plain forward enumeration: every program over the same moves, shortest first, with no bounds. It is the
// searches' baseline, and the check that they miss nothing on small problems.
#pragma once

#include <optional>

#include "search/tile.h"
#include "support/deadline.h"

namespace lanesmith::testing {

struct Enumerated {
  /// Of the shortest program; none if the deadline passed first.
  std::optional<int> instructions;
  /// No program is this short or shorter.
  int ruledOut = 0;
  int64_t programs = 0;
};

/// For a tile of unary ops with one input and one output, both streams. It does not use gathers or blends.
[[nodiscard]] Enumerated enumerate(const search::Tile& tile, const Deadline& deadline = {});

}  // namespace lanesmith::testing

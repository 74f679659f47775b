// Puts lowerings of tiles back into the function that they were lifted from.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "search/lift/pose.h"
#include "search/lowering.h"

namespace lanesmith::lift {

struct Piece {
  std::shared_ptr<const Posed> posed;
  search::Lowering lowering;
};

/// How a run is covered. Each piece that is not masked takes as many whole tiles as fit in what is left, and
/// a masked one takes all the rest.
struct Plan {
  const Run* run = nullptr;
  std::vector<Piece> pieces;
};

/// The analysed function with each plan in place of its run. What fed the run is left behind as dead code.
[[nodiscard]] ir::Function generate(const Analysis& analysis, std::span<const Plan> plans);

}  // namespace lanesmith::lift

// Cuts VPTO into the pieces that a rewrite could replace.
#pragma once

#include <vector>

#include "ir/program.h"
#include "rules/problem.h"

namespace lanesmith::driver {

/// Consecutive stores, with the ops that feed them down to some depth.
struct Piece {
  /// Each is a guess at what the piece does, as a rewrite of one instance that has the piece as its match.
  std::vector<rules::Problem> readings;
};

[[nodiscard]] std::vector<Piece> cutIntoPieces(const ir::Function& function);

}  // namespace lanesmith::driver

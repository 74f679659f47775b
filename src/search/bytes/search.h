// The byte search: iterative deepening on the number of instructions, backwards from the outputs, one
// register at a time. It needs no regularity, so it covers what layouts cannot say.
#pragma once

#include "search/engine.h"

namespace lanesmith::search::bytes {

/// Adds what it finds within `nodes` to `front`, whose lowerings also prune it.
Coverage search(const Tile& tile, const Options& options, int64_t nodes, Front<Candidate>& front);

}  // namespace lanesmith::search::bytes

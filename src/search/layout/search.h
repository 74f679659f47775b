// The layout search: label setting over Pareto vectors, backwards from the outputs.
//
// A state is the set of vectors still needed, each in a layout. Its first vector is either made by its own
// op, which passes the need on to its operands, or shuffled from another layout. Round k settles the labels
// that use k shuffles, so each round is pruned by the lowerings of those before it.
#pragma once

#include "search/engine.h"
#include "search/layout/graph.h"

namespace lanesmith::search::layout {

/// Adds what it finds within about `nodes` to `front`.
Coverage search(const Tile& tile, const Graph& graph, const Options& options, int64_t nodes,
                Front<Candidate>& front);

}  // namespace lanesmith::search::layout

// The layout search: label setting over Pareto vectors, backwards from the outputs.
//
// A state is the set of vectors still needed, each in a layout. Its first vector is either made by its own
// op, which passes the need on to its operands, or shuffled from another layout. Round k settles the labels
// that use k shuffles, so each round is pruned by the lowerings of those before it.
#pragma once

#include "search/engine.h"
#include "search/layout/graph.h"

namespace lanesmith::search::layout {

struct Effort {
  int64_t nodes = 0;
  /// Keeps one label for each state. That gives up the front, but reaches several rounds deeper.
  bool cheapestOnly = false;
};

/// Adds what it finds to `front`.
Coverage search(const Tile& tile, const Graph& graph, const Options& options, const Effort& effort,
                Front<Candidate>& front);

}  // namespace lanesmith::search::layout

// A tile as a problem for the search, with what its ports stand for.
#pragma once

#include <optional>
#include <vector>

#include "search/lift/run.h"
#include "search/problem.h"

namespace lanesmith::lift {

/// How a tile is cut from a run.
struct Cut {
  int64_t grains = 1;
  /// It starts at some multiple of this many grains; 0 if only at the start of the run.
  int64_t spacing = 0;
  /// Its stores stop at a count.
  bool masked = false;
  /// Its loads may read past its end, even where that could meet a store or the end of memory. It loads even
  /// its invariants on every trip, which frees their registers.
  bool reckless = false;
};

/// For memory, `origin.address` is where the port of the run's first tile starts.
struct PortSource {
  Origin origin;
  int64_t stride = 0;  ///< From tile to tile, in bytes.
};

struct Posed {
  search::Problem problem;
  int64_t units = 0;
  std::vector<PortSource> inputs;
  std::vector<PortSource> outputs;
  std::vector<ScalarOperand> scalars;
};

/// None if the tile cannot be addressed in whole elements, or would read too far past what the source reads.
[[nodiscard]] std::optional<Posed> pose(const Analysis& analysis, const Run& run, const Cut& cut,
                                        int64_t overRead);

}  // namespace lanesmith::lift

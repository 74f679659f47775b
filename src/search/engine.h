// What the two searches have in common.
#pragma once

#include <optional>

#include "search/assembler.h"
#include "search/search.h"

namespace lanesmith::search {

/// How far a search got.
struct Coverage {
  Stop stop = Stop::Exhausted;
  int64_t nodes = 0;
  /// It tried all its programs of up to this many shuffles, or instructions.
  std::optional<int> depth;
};

/// An entry of a front that is kept only to prune with.
struct Reached {
  Usage usage;
};

}  // namespace lanesmith::search

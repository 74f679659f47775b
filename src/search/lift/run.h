// Lifting: the stores of a kernel, with the loops around them, as runs of one small tile.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/lift/analysis.h"
#include "search/lift/count.h"
#include "search/lift/tile.h"
#include "search/lift/trace.h"

namespace lanesmith::lift {

/// `grain`, over and over. Lengths are in units: what the count counts, or else elements of the first sink.
struct Run {
  /// The loop that the run replaces, or else the last of its stores.
  const ir::Op* anchor = nullptr;
  std::vector<const ir::Op*> stores;

  Tile grain;
  int64_t grainUnits = 1;
  int64_t sourceUnits = 1;  ///< In one trip of the innermost loop of the source.
  /// The most that are written; under an `unbounded` loop, in each of its trips.
  int64_t units = 0;
  std::optional<CountedLoop> unbounded;
  std::optional<Count> count;

  /// Its length, if that is known.
  [[nodiscard]] std::optional<int64_t> length() const;
};

/// Stores that are lowered together. Any one of its runs can replace them.
struct Site {
  const ir::Op* scope = nullptr;
  std::vector<Run> runs;
  /// Runs that keep more of the source's loops: no faster, but perhaps easier to prove.
  std::vector<Run> fallbacks;
};

struct Lifted {
  std::vector<Site> sites;
  std::vector<Obstacle> obstacles;  ///< In the order of the text, and at most one for each op.
};

/// Whether the stores of a block make one site, and so share their work, or several that are easier to
/// search.
enum class Grouping : uint8_t { Together, StoreByStore };

[[nodiscard]] Lifted lift(const Analysis& analysis, LaneOps& laneOps, Grouping grouping);

/// The runs for some of `stores`, which stand in one block with no barrier or loop between them. Each inner
/// list is one site's.
[[nodiscard]] std::vector<std::vector<Run>> liftStores(const Analysis& analysis, LaneOps& laneOps,
                                                       const std::vector<const ir::Op*>& stores,
                                                       std::vector<Obstacle>& obstacles);

/// Such as `8192 elements, f32 -> f8E4M3FN`.
[[nodiscard]] std::string describe(const Analysis& analysis, const Run& run);

}  // namespace lanesmith::lift

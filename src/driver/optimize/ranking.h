// Orders the plans of one site by the cycles of the whole kernel.
#pragma once

#include <optional>
#include <vector>

#include "driver/optimize/planner.h"
#include "driver/optimize/workbench.h"
#include "rules/table.h"

namespace lanesmith::driver {

struct Candidate {
  std::optional<lift::Plan> plan;  ///< None for the site as it is.
  int64_t cycles = 0;              ///< Of the whole kernel, under the default scenario.
};

struct Ranking {
  /// The one that the scenario rule picks, then the rest by their cycles.
  std::vector<Candidate> candidates;
  std::optional<Steadier> steadier;  ///< Than the first.
  std::optional<lift::Plan> steadierPlan;
  bool complete = true;  ///< False if the deadline passed.
};

/// In percent. A plan that is much faster under some scenario may lose this much more than the margin under
/// the default one, since the model cannot tell so small a difference.
inline constexpr int kSteadierAllowance = 3;

/// No more than `margin` percent above `best`.
[[nodiscard]] bool isNear(int64_t cycles, int64_t best, int margin = kDefaultMargin);

/// The other sites are as in `others`. If it may stay, the site as it is competes too, and wins a tie.
[[nodiscard]] Ranking rank(const Workbench& bench, std::span<const Planner> planners, const Selection& others,
                           size_t site, const Deadline& deadline);

/// The candidates that no other of their tile size beats in cycles, instructions, loads and stores at once.
[[nodiscard]] std::vector<FrontPoint> frontOf(const Ranking& ranking, int chain,
                                              const std::optional<lift::Plan>& chosen);

/// The cycles under each scenario, as the scenario rule takes them.
[[nodiscard]] rules::Prices pricesOf(const cost::Cost& cost);

}  // namespace lanesmith::driver

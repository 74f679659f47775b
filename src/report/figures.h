// The diagrams and charts that the pages share.
#pragma once

#include <span>

#include "cost/cost.h"
#include "prove/verify.h"
#include "report/html.h"
#include "report/picture.h"

namespace lanesmith::report {

/// The lanes of `program`, or a line on why they cannot be drawn: a page is still worth having without them.
[[nodiscard]] Html laneDiagram(const isa::Isa& isa, const exec::Program& program,
                               const PictureOptions& options);
[[nodiscard]] Html laneLegend();

/// The verdict in words, and its assumptions.
[[nodiscard]] Html verdictStory(const prove::Verdict& verdict);

struct NamedCost {
  std::string name;
  cost::Cost cost;
};
/// Each unit's load and each scenario's cycles, with a bar for each of `costs`.
[[nodiscard]] Html costCharts(std::span<const NamedCost> costs);

struct ScatterPoint {
  int64_t x = 0;
  int64_t y = 0;
  std::string description;
  bool chosen = false;
};
/// `points` is not empty. Both axes start at 0.
[[nodiscard]] Html scatterChart(std::span<const ScatterPoint> points, std::string_view xTitle,
                                std::string_view yTitle);

}  // namespace lanesmith::report

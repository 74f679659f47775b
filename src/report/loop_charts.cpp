#include "report/loop_charts.h"

#include <algorithm>

namespace lanesmith::report {
namespace {

Html loopTable(std::span<const cost::LoopCost> loops) {
  Html rows;
  for (const cost::LoopCost& loop : loops) {
    rows += Html(
        "<tr><td style='padding-left:{}em'>line "
        "{}</td><td>{}</td><td>{}</td><td>{:.1f}</td><td>{}</td></tr>\n",
        loop.depth, loop.line, loop.cycles, loop.iterations, loop.perIteration(), loop.describeLimit());
  }
  return Html(
      "<table><tr><th>Loop</th><th>Cycles</th><th>Iterations</th><th>Each</th><th>Limited "
      "by</th></tr>\n{}</table>\n",
      rows);
}

Html timeline(const cost::LoopCost& loop) {
  constexpr size_t kRows = 256;
  if (loop.timeline.empty()) return {};
  const auto shown = std::span(loop.timeline).first(std::min(kRows, loop.timeline.size()));
  const int64_t end = std::ranges::max(shown, {}, &cost::TimelineRow::completion).completion;
  const auto percent = [end](int64_t cycles) {
    return 100 * static_cast<double>(cycles) / static_cast<double>(end);
  };
  Html rows;
  for (const cost::TimelineRow& row : shown) {
    rows += Html(
        "<span>{}{}</span><div class=bar title='dispatched at {}, starts at {}, completes at {}'>"
        "<i class=old style='margin-left:{:.1f}%;width:{:.1f}%'></i><i class=new "
        "style='width:{:.1f}%'></i></div>\n",
        row.instruction, row.critical ? " *" : "", row.dispatch, row.start, row.completion,
        percent(row.dispatch), percent(row.start - row.dispatch), percent(row.completion - row.start));
  }
  return Html(
      "<p class=note>A steady iteration of the loop at line {}: {} of its {} instructions, over {} cycles. "
      "Each waits "
      "(grey) and then runs. A * marks the longest recurrence.</p>\n<div class=timeline>\n{}</div>\n",
      loop.line, shown.size(), loop.timeline.size(), end, rows);
}

}  // namespace

Html loopCharts(std::span<const NamedCost> costs) {
  Html charts;
  for (const NamedCost& named : costs) {
    if (named.cost.loops.empty()) continue;
    charts += Html("<h3>Loops: {}</h3>\n{}", named.name, loopTable(named.cost.loops));
    for (const cost::LoopCost& loop : named.cost.loops) charts += timeline(loop);
  }
  return charts;
}

}  // namespace lanesmith::report

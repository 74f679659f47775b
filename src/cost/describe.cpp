// A cost in words.
#include <algorithm>

#include <fmt/format.h>

#include "cost/cost.h"

namespace lanesmith::cost {
namespace {

std::string describeLoops(std::span<const LoopCost> loops) {
  if (loops.empty()) return "";
  std::string text =
      fmt::format("\n{:<22}{:>8}{:>12}{:>8}  limited by\n", "loop", "cycles", "iterations", "each");
  for (const LoopCost& loop : loops) {
    text += fmt::format("{:<22}{:>8}{:>12}{:>8.1f}  {}\n",
                        fmt::format("{:{}}line {}", "", 2 * loop.depth, loop.line), loop.cycles,
                        loop.iterations, loop.perIteration(), loop.describeLimit());
  }
  return text;
}

std::string describeTimeline(const LoopCost& loop) {
  constexpr int64_t kColumns = 64;
  constexpr size_t kRows = 64;
  if (loop.timeline.empty()) return "";
  const auto rows = std::span(loop.timeline).first(std::min(kRows, loop.timeline.size()));
  const int64_t scale = ceilDiv(std::ranges::max(rows, {}, &TimelineRow::completion).completion, kColumns);
  std::string text = fmt::format(
      "\na steady iteration of the loop at line {} (. waits, # runs, * runs on the recurrence)\n", loop.line);
  text += fmt::format("{:>5}  {:<12}{:>6}  {}\n", "line", "instruction", "start",
                      scale == 1 ? "1 cycle a column" : fmt::format("{} cycles a column", scale));
  for (const TimelineRow& row : rows) {
    std::string bar(static_cast<size_t>(row.dispatch / scale), ' ');
    bar.resize(static_cast<size_t>(row.start / scale), '.');
    bar.resize(static_cast<size_t>(ceilDiv(row.completion, scale)), row.critical ? '*' : '#');
    text += fmt::format("{:>5}  {:<12}{:>6}  {}\n", row.line, row.instruction, row.start, bar);
  }
  if (rows.size() < loop.timeline.size())
    text += fmt::format("       and {} more, which --json lists\n", loop.timeline.size() - rows.size());
  return text;
}

}  // namespace

std::string summarize(const Cost& cost) {
  const auto [least, most] = std::ranges::minmax(cost.scenarios, {}, &Prediction::cycles);
  const std::string range = least.cycles == most.cycles
                                ? ""
                                : fmt::format(" ({} to {} over the scenarios)", least.cycles, most.cycles);
  return fmt::format("{} predicted cycles{}, lower bound {}, bottleneck {}", cost.cycles(), range,
                     cost.lowerBound(), cost.bottleneck);
}

std::string describe(const Cost& cost) {
  constexpr int64_t kBarWidth = 30;
  std::string text = fmt::format("{}\n{} vector instructions\n", summarize(cost), cost.instructions);
  if (cost.instructions > 0) {
    text += fmt::format("\n{:<22}{:>8}{:>7}\n", "unit", "busy", "load");
    for (size_t unit = 0; unit < kUnitCount; ++unit) {
      const int64_t busy = cyclesOf(cost.scenarios.front().use[unit]);
      if (busy == 0) continue;
      const std::string bar(static_cast<size_t>(ceilDiv(busy * kBarWidth, cost.cycles())), '#');
      text += fmt::format("{:<22}{:>8}{:>6}%  {}\n", name(static_cast<Unit>(unit)), busy,
                          100 * busy / cost.cycles(), bar);
    }
    text += fmt::format("\n{:<22}{:>8}{:>7}\n", "scenario", "cycles", "bound");
    for (const Prediction& prediction : cost.scenarios) {
      text +=
          fmt::format("{:<22}{:>8}{:>7}\n", prediction.scenario, prediction.cycles, prediction.lowerBound);
    }
  }
  text += describeLoops(cost.loops);
  for (const LoopCost& loop : cost.loops) text += describeTimeline(loop);
  for (const std::string& note : cost.notes) text += fmt::format("note: {}\n", note);
  return text;
}

}  // namespace lanesmith::cost

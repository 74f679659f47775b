// A cost in words.
#include <algorithm>

#include <fmt/format.h>

#include "cost/cost.h"

namespace lanesmith::cost {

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
    text += fmt::format("\n{:<18}{:>8}{:>7}\n", "unit", "busy", "load");
    for (size_t unit = 0; unit < kUnitCount; ++unit) {
      const int64_t busy = cyclesOf(cost.scenarios.front().use[unit]);
      if (busy == 0) continue;
      const std::string bar(static_cast<size_t>(ceilDiv(busy * kBarWidth, cost.cycles())), '#');
      text += fmt::format("{:<18}{:>8}{:>6}%  {}\n", name(static_cast<Unit>(unit)), busy,
                          100 * busy / cost.cycles(), bar);
    }
    text += fmt::format("\n{:<18}{:>8}{:>7}\n", "scenario", "cycles", "bound");
    for (const Prediction& prediction : cost.scenarios) {
      text +=
          fmt::format("{:<18}{:>8}{:>7}\n", prediction.scenario, prediction.cycles, prediction.lowerBound);
    }
  }
  for (const std::string& note : cost.notes) text += fmt::format("note: {}\n", note);
  return text;
}

}  // namespace lanesmith::cost

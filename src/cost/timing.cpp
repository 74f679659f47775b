#include "cost/timing.h"

#include "cost/model.h"

namespace lanesmith::cost {

std::string_view name(Unit unit) {
  constexpr std::array<std::string_view, kUnitCount> kNames = {"load",       "store",   "memory",   "compute",
                                                               "cross-lane", "special", "predicate"};
  return kNames[static_cast<size_t>(unit)];
}

Use useOf(const Scenario& scenario, const ir::Function& function, const ir::Op& op) {
  const auto mask = maskOperand(function, op);
  const auto entry =
      scenario.model->classify(function, op, mask ? ir::bytes(function.typeOf(*mask).element) : 0);
  return entry ? scenario.model->use(scenario.model->rates[*entry]) : Use{};
}

int overheadOf(const Scenario& scenario) {
  const Machine& machine = scenario.model->machine;
  // A plain store takes as long as a plain load, and the port bound already counts one cycle of it.
  return machine.entry + machine.dispatchToStart + 2 * machine.loadToStore + machine.exit;
}

}  // namespace lanesmith::cost

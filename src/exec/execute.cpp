#include "exec/execute.h"

#include "exec/interpreter.h"

namespace lanesmith::exec {
namespace {

/// An execution that adds to its lessons did not follow them, so it starts again.
Outcome executeUntilRight(const Program& program, const std::vector<isa::Value>& arguments, Setting setting,
                          Liveness* liveness) {
  Lessons own;
  if (setting.lessons == nullptr) setting.lessons = &own;
  while (true) {
    const Lessons followed = *setting.lessons;
    Outcome outcome(State{Memory(*setting.symbols, setting.initial, setting.normalForm)});
    try {
      outcome.results = Interpreter(program, setting, outcome, liveness).call(arguments);
    } catch (const Stopped&) {
      outcome.results.clear();
    }
    if (*setting.lessons == followed) return outcome;
  }
}

}  // namespace

Outcome execute(const Program& program, const std::vector<isa::Value>& arguments, const Setting& setting) {
  return executeUntilRight(program, arguments, setting, nullptr);
}

std::vector<Race> liveRaces(const Program& program, const std::vector<isa::Value>& arguments,
                            const Setting& setting, const Outcome& outcome) {
  const Ordering& ordering = outcome.state.ordering;
  std::vector<Race> races = findRaces(*setting.symbols, outcome.footprints, ordering, setting.deadline);
  std::set<const ir::Op*> loads;
  for (const Race& race : races) {
    for (const Footprint* access : {race.earlier, race.later}) {
      const bool isVectorLoad = access->stamp.pipe == isa::Pipe::Vector && access->stamp.group == 0;
      if (isVectorLoad && race.kind == Race::Kind::Plain) loads.insert(access->op);
    }
  }
  if (loads.empty() || outcome.fault) return races;
  Liveness liveness(*setting.symbols, std::move(loads));
  Lessons lessons = setting.lessons != nullptr ? *setting.lessons : Lessons{};
  Setting traced = setting;
  traced.lessons = &lessons;
  traced.observer = nullptr;
  traced.steers = nullptr;
  try {
    // The loads are told apart by their serials, so the two executions must take the same steps.
    const Outcome again = executeUntilRight(program, arguments, traced, &liveness);
    if (again.fault || again.state.ordering.serial() != ordering.serial()) return races;
  } catch (const Undecided&) {
    return races;
  } catch (const LimitExceeded&) {
    return races;
  }
  liveness.solve();
  return findRaces(*setting.symbols, outcome.footprints, ordering, setting.deadline,
                   [&](Footprint& load) { liveness.narrow(load); });
}

}  // namespace lanesmith::exec

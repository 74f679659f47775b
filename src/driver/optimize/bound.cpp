#include "driver/optimize/bound.h"

#include <algorithm>

#include "cost/scalars.h"

namespace lanesmith::driver {
namespace {

using Arguments = std::map<ir::ValueId, int64_t>;

/// 0 if it is not known.
int64_t valueOf(const analysis::Index& form, const Arguments& arguments) {
  const auto given = [&](const analysis::Atom& atom) -> std::optional<analysis::Index> {
    const auto found = arguments.find(static_cast<ir::ValueId>(atom->id));
    if (atom->kind != analysis::Atom::Kind::Value || found == arguments.end()) return std::nullopt;
    return found->second;
  };
  return form.with(given).asConstant().value_or(0);
}

double unitsWritten(const lift::Analysis& analysis, const lift::Run& run, const Arguments& arguments) {
  auto units = static_cast<double>(run.units);
  if (run.unbounded) units *= static_cast<double>(valueOf(run.unbounded->trips, arguments));
  if (run.count) {
    const int64_t wholeUnits = valueOf(run.count->form, arguments) / run.count->perUnit;
    units = std::clamp(static_cast<double>(wholeUnits), 0.0, units);
  }
  for (const ir::Op* around = analysis.parent(*run.anchor); around != nullptr;
       around = analysis.parent(*around)) {
    if (isVectorScope(*around)) continue;
    const lift::CountedLoop* loop = analysis.evolution().loop(*around);
    units *= loop != nullptr ? static_cast<double>(valueOf(loop->trips, arguments)) : 0;
  }
  return units;
}

}  // namespace

double portBound(const lift::Analysis& analysis, std::span<const Planner> planners,
                 const cost::Options& options) {
  const ir::Function& function = analysis.function();
  std::vector<std::string> notes;
  const auto scalars = cost::chooseScalars(function, options, notes);
  Arguments arguments;
  for (size_t i = 0; i < function.body.arguments.size(); ++i) {
    const ir::ValueId argument = function.body.arguments[i];
    if (ir::isIntegerScalar(function.typeOf(argument))) arguments[argument] = scalars[i];
  }
  std::optional<double> least;
  for (const Planner& planner : planners) {
    const double units = unitsWritten(analysis, planner.run(), arguments);
    if (units == 0) continue;
    for (const Planner::Tiling& tiling : planner.tilings()) {
      const double cycles = tiling.result->bound.cycles() * units / static_cast<double>(tiling.posed->units);
      least = std::min(least.value_or(cycles), cycles);
    }
  }
  return least.value_or(0);
}

}  // namespace lanesmith::driver

#include "cost/census.h"

namespace lanesmith::cost {

Census::Census(const Model& model, const Trace& trace) : entries(model.rates.size()) {
  Control any;
  for (const Scope& scope : trace.scopes) {
    for (const Step& step : scope.steps) {
      entries[step.entry] = 1;
      any.branches |= step.before.branches;
      any.scalars |= step.before.scalars;
      any.divides |= step.before.divides;
      unknownIndices |= step.passes == 0;
    }
  }
  branches = any.branches != 0;
  scalars = any.scalars != 0;
  divides = any.divides != 0;
}

bool Census::agree(const Model& model, const Model& base) const {
  Machine machine = model.machine;
  if (!branches) machine.softwareLoop = base.machine.softwareLoop;
  if (!scalars) machine.scalarOp = base.machine.scalarOp;
  if (!divides) machine.scalarDivide = base.machine.scalarDivide;
  for (size_t entry = 0; entry < entries.size(); ++entry) {
    if (entries[entry] != 0 && model.rates[entry] != base.rates[entry]) return false;
  }
  return machine == base.machine;
}

}  // namespace lanesmith::cost

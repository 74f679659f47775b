#include "ir/steering.h"

#include <algorithm>

namespace lanesmith::ir {

std::set<ValueId> steeringValues(const Function& function) {
  const auto isScalar = [&](ValueId value) {
    return isIntegerScalar(function.typeOf(value)) || isPointer(function.typeOf(value));
  };
  const auto isData = [&](ValueId value) { return isVector(function.typeOf(value)); };
  std::set<ValueId> steering;
  for (size_t known = SIZE_MAX; known != steering.size();) {
    known = steering.size();
    walk(function.body, [&](const Op& op) {
      const bool computes = op.regions.empty() && !op.results.empty();
      const bool hasAddress =
          std::ranges::any_of(op.operands, [&](ValueId value) { return isPointer(function.typeOf(value)); });
      if (computes && !hasAddress &&
          (std::ranges::any_of(op.operands, isData) || std::ranges::any_of(op.results, isData)))
        return;
      if (computes && std::ranges::all_of(op.results, isScalar) &&
          std::ranges::none_of(op.results, [&](ValueId value) { return steering.contains(value); }))
        return;
      std::ranges::copy_if(op.operands, std::inserter(steering, steering.end()), isScalar);
    });
  }
  return steering;
}

}  // namespace lanesmith::ir

#include "front/mlir/ascendnpu/placeholders.h"

#include <algorithm>

namespace lanesmith::front::mlir::ascendnpu {

void settlePlaceholders(ir::Function& function, const Facts& facts) {
  std::unordered_map<ir::ValueId, const ir::Op*> firstUser;
  ir::walk(function.body, [&](const ir::Op& op) {
    for (const ir::ValueId operand : op.operands) {
      if (facts.extractedFrom.contains(operand))
        throw Error(op.location, "an element taken from a vector can only be broadcast");
      firstUser.emplace(operand, &op);
    }
  });
  for (const auto& [extent, value] : facts.dynamicExtents) {
    const auto user = firstUser.find(value);
    if (user == firstUser.end()) continue;
    if (extent.isStride || std::ranges::count(function.body.arguments, extent.memref) == 0) {
      throw Error(user->second->location,
                  "this needs a stride or a size that only the function's caller knows; make it static");
    }
    function.values[value].name =
        ir::ascendnpu::sizeArgument(function.values[extent.memref].name, extent.dimension);
    function.body.arguments.push_back(value);
  }
}

}  // namespace lanesmith::front::mlir::ascendnpu

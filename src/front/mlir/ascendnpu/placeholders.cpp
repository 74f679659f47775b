#include "front/mlir/ascendnpu/placeholders.h"

#include <algorithm>
#include <utility>

#include "ir/op_kind.h"
#include "ir/views.h"
#include "support/linear_form.h"

namespace lanesmith::front::mlir::ascendnpu {

namespace {

/// By how much a value is off, in multiples of the offsets of memrefs.
using Shift = LinearForm<ir::ValueId>;

/// Taking an unknown offset to be 0 is right as long as it cancels out of everything that the function does.
class OffsetCheck {
 public:
  explicit OffsetCheck(const Facts& facts) {
    for (const auto& [zero, memref] : facts.unknownOffsets) shifts_[zero] = Shift::of(memref);
  }

  /// `yielded` is by how much the values that the region gives must be off.
  void check(const ir::Region& region, const std::vector<Shift>& yielded) {
    for (const ir::Op& op : region.ops) {
      std::vector<Shift> operands;
      for (const ir::ValueId operand : op.operands) operands.push_back(shifts_[operand]);
      if (ir::isA(op.name, ir::OpKind::Additive) && operands.size() == 2) {
        shifts_[op.results.at(0)] = operands[0] + operands[1] * (op.name == "arith.addi" ? 1 : -1);
        continue;
      }
      std::vector<Shift> carried;
      for (size_t i = 0; ir::isFor(op) && i < op.results.size(); ++i) {
        carried.push_back(std::exchange(operands[operands.size() - op.results.size() + i], {}));
        shifts_[op.results[i]] = shifts_[op.regions[0].arguments[i + 1]] = carried.back();
      }
      std::vector<Shift> allowed = ir::isYield(op) ? yielded : std::vector<Shift>();
      allowed.resize(operands.size());
      if (operands != allowed) {
        throw Error(
            op.location,
            "this depends on where a memref lies in its allocation, which only the function's caller knows");
      }
      for (const ir::Region& nested : op.regions) check(nested, carried);
    }
  }

 private:
  std::unordered_map<ir::ValueId, Shift> shifts_;
};

}  // namespace

void settlePlaceholders(ir::Function& function, const Facts& facts) {
  OffsetCheck(facts).check(function.body, {});
  std::unordered_map<ir::ValueId, const ir::Op*> firstUser;
  ir::walk(function.body, [&](const ir::Op& op) {
    for (const ir::ValueId operand : op.operands) {
      if (facts.extractedFrom.contains(operand))
        throw Error(op.location, "a scalar that comes from a vector can only be broadcast, or reduced into");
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

#include "ir/cleanup.h"

#include <algorithm>
#include <array>
#include <vector>

namespace lanesmith::ir {
namespace {

constexpr auto kScaffolding = std::to_array<std::string_view>(
    {"arith.constant", "arith.addi", "arith.subi", "arith.muli", "arith.minsi", "arith.maxsi",
     "arith.index_cast", "pto.addptr", "pto.pbitcast", "pto.vbitcast", "pto.vmi.vinterpret_cast",
     "pto.vmi.vbrc", "pto.vmi.create_mask"});

/// Goes backward, so that every use of a value is seen before its definition.
void sweep(Region& region, const std::vector<bool>& isPositive, std::vector<bool>& used) {
  std::vector<Op> kept;
  for (auto op = region.ops.rbegin(); op != region.ops.rend(); ++op) {
    const bool isUsed = std::ranges::any_of(op->results, [&](ValueId result) { return used[result]; });
    const bool dividesSafely =
        op->name == "arith.divsi" && op->operands.size() == 2 && isPositive[op->operands[1]];
    if (!isUsed && (dividesSafely || std::ranges::count(kScaffolding, op->name) != 0)) continue;
    for (Region& nested : op->regions) sweep(nested, isPositive, used);
    for (const ValueId operand : op->operands) used[operand] = true;
    kept.push_back(std::move(*op));
  }
  region.ops.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
}

}  // namespace

void removeDeadScaffolding(Function& function) {
  std::vector<bool> used(function.values.size());
  std::vector<bool> isPositive(function.values.size());
  walk(function.body, [&](const Op& op) {
    if (op.name == "arith.constant" && op.results.size() == 1)
      isPositive[op.results[0]] = op.integer("value") > 0;
  });
  sweep(function.body, isPositive, used);
}

}  // namespace lanesmith::ir

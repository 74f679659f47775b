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
void sweep(Region& region, std::vector<bool>& used) {
  std::vector<Op> kept;
  for (auto op = region.ops.rbegin(); op != region.ops.rend(); ++op) {
    const bool isUsed = std::ranges::any_of(op->results, [&](ValueId result) { return used[result]; });
    if (!isUsed && std::ranges::count(kScaffolding, op->name) != 0) continue;
    for (Region& nested : op->regions) sweep(nested, used);
    for (const ValueId operand : op->operands) used[operand] = true;
    kept.push_back(std::move(*op));
  }
  region.ops.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
}

}  // namespace

void removeDeadScaffolding(Function& function) {
  std::vector<bool> used(function.values.size());
  sweep(function.body, used);
}

}  // namespace lanesmith::ir

#include "ir/dead_code.h"

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ir/op_kind.h"
#include "ir/views.h"

namespace lanesmith::ir {
namespace {

/// Whether each result can be removed by itself, with the operand of each `scf.yield` that gives it. The op
/// may be malformed, since nothing has checked it yet.
bool hasSlots(const Op& op) {
  const size_t slots = op.results.size();
  const auto yieldsEach = [&](const Region& region) {
    return !region.ops.empty() && isYield(region.ops.back()) && region.ops.back().operands.size() == slots;
  };
  if (op.regions.empty() || isWhile(op) || !std::ranges::all_of(op.regions, yieldsEach)) return false;
  return !isFor(op) ||
         (op.operands.size() == ForOp::kControls + slots && op.regions[0].arguments.size() == slots + 1);
}

class Liveness {
 public:
  Liveness(const Function& function, const Region& region, const std::function<bool(const Op&)>& stays)
      : stays_(stays), values_(function.values.size()) {
    while (std::exchange(grown_, false)) mark(region, nullptr);
  }

  void sweep(Region& region) const {
    std::vector<Op> kept;
    for (Op& op : region.ops) {
      if (!ops_.contains(&op)) continue;
      const bool slotted = hasSlots(op);
      for (Region& nested : op.regions) sweep(nested);
      if (slotted) dropSlots(op);
      kept.push_back(std::move(op));
    }
    region.ops = std::move(kept);
  }

 private:
  void use(ValueId value) {
    grown_ |= !values_[value];
    values_[value] = true;
  }

  [[nodiscard]] bool slotIsLive(const Op& op, size_t slot) const {
    return values_[op.results[slot]] || (isFor(op) && values_[op.regions[0].arguments[slot + 1]]);
  }

  /// Goes backward, so that most uses come before their definitions. `slotted` is the op that holds the
  /// region, if it has slots. Returns whether some op is needed.
  bool mark(const Region& region, const Op* slotted) {
    bool any = false;
    for (auto op = region.ops.rbegin(); op != region.ops.rend(); ++op) {
      if (slotted != nullptr && op == region.ops.rbegin()) {
        markYield(*op, *slotted);
      } else {
        any |= mark(*op);
      }
    }
    return any;
  }

  void markYield(const Op& yield, const Op& parent) {
    ops_.insert(&yield);
    for (size_t slot = 0; slot < yield.operands.size(); ++slot) {
      if (slotIsLive(parent, slot)) use(yield.operands[slot]);
    }
  }

  bool mark(const Op& op) {
    const bool slotted = hasSlots(op);
    bool needed =
        std::ranges::any_of(op.results, [&](ValueId result) { return values_[result]; }) || stays_(op);
    for (const Region& nested : op.regions) needed |= mark(nested, slotted ? &op : nullptr);
    if (!needed) return false;
    ops_.insert(&op);
    for (size_t i = 0; i < op.operands.size(); ++i) {
      if (!slotted || !isFor(op) || i < ForOp::kControls || slotIsLive(op, i - ForOp::kControls))
        use(op.operands[i]);
    }
    return true;
  }

  void dropSlots(Op& op) const {
    const auto drop = [](std::vector<ValueId>& values, size_t at) {
      values.erase(values.begin() + static_cast<ptrdiff_t>(at));
    };
    for (size_t slot = op.results.size(); slot-- > 0;) {
      if (slotIsLive(op, slot)) continue;
      drop(op.results, slot);
      for (Region& region : op.regions) drop(region.ops.back().operands, slot);
      if (!isFor(op)) continue;
      drop(op.operands, ForOp::kControls + slot);
      drop(op.regions[0].arguments, slot + 1);
    }
    if (!op.results.empty()) return;
    for (Region& region : op.regions) region.ops.pop_back();
  }

  const std::function<bool(const Op&)>& stays_;
  std::vector<bool> values_;
  std::unordered_set<const Op*> ops_;
  bool grown_ = true;
};

}  // namespace

void removeDeadCode(const Function& function, Region& region, const std::function<bool(const Op&)>& stays) {
  Liveness(function, region, stays).sweep(region);
}

void removeDeadScaffolding(Function& function) {
  std::vector<bool> isPositive(function.values.size());
  walk(function.body, [&](const Op& op) {
    if (op.name == "arith.constant" && op.results.size() == 1)
      isPositive[op.results[0]] = op.integer("value") > 0;
  });
  removeDeadCode(function, function.body, [&](const Op& op) {
    const bool dividesSafely =
        op.name == "arith.divsi" && op.operands.size() == 2 && isPositive[op.operands[1]];
    return !dividesSafely && !isA(op.name, OpKind::Scaffolding);
  });
}

}  // namespace lanesmith::ir

#include "front/cce/dead_code.h"

#include <algorithm>
#include <array>
#include <utility>

namespace lanesmith::front::cce {
namespace {

/// The bounds and the step come before the carried values of an `scf.for`.
constexpr size_t kLoopControls = 3;

bool isGlue(const ir::Op& op) {
  static constexpr std::array kNames{"pto.vbitcast",
                                     "pto.pbitcast",
                                     "pto.castptr",
                                     "pto.addptr",
                                     "pto.init_align",
                                     "lanesmith.undef",
                                     "builtin.unrealized_conversion_cast"};
  return op.name.starts_with("arith.") || std::ranges::count(kNames, op.name) > 0;
}

/// Whether each result can be removed by itself, with the operand of `scf.yield` that gives it.
bool hasSlots(const ir::Op& op) { return !op.regions.empty() && op.name != "scf.while"; }

class Liveness {
 public:
  explicit Liveness(const ir::Function& function) : live_(function.values.size()) {
    while (std::exchange(changed_, false)) mark(function.body, nullptr);
  }

  void sweep(ir::Region& region) const {
    for (ir::Op& op : region.ops) {
      if (hasSlots(op)) dropSlots(op);
      for (ir::Region& nested : op.regions) sweep(nested);
    }
    std::erase_if(region.ops, [&](const ir::Op& op) {
      if (op.name == "scf.yield") return op.operands.empty();
      if (op.name == "scf.if") return op.regions[0].ops.empty() && op.regions[1].ops.empty();
      return isGlue(op) && !live_[op.results.front()];
    });
  }

 private:
  void use(ir::ValueId value) {
    changed_ |= !live_[value];
    live_[value] = true;
  }

  [[nodiscard]] bool slotIsLive(const ir::Op& op, size_t slot) const {
    return live_[op.results[slot]] || (op.name == "scf.for" && live_[op.regions[0].arguments[slot + 1]]);
  }

  /// Returns whether anything in the region stays.
  bool mark(const ir::Region& region, const ir::Op* parent) {
    bool stays = false;
    for (auto op = region.ops.rbegin(); op != region.ops.rend(); ++op) {
      if (isGlue(*op) && !live_[op->results.front()]) continue;
      bool isFilled = false;
      for (const ir::Region& nested : op->regions) isFilled |= mark(nested, &*op);
      if (op->name == "scf.if" && !isFilled) continue;
      const bool yields = op->name == "scf.yield" && hasSlots(*parent);
      for (size_t i = 0; i < op->operands.size(); ++i) {
        if (yields && !slotIsLive(*parent, i)) continue;
        if (op->name == "scf.for" && i >= kLoopControls && !slotIsLive(*op, i - kLoopControls)) continue;
        use(op->operands[i]);
        stays = true;
      }
      stays |= !yields;
    }
    return stays;
  }

  void dropSlots(ir::Op& op) const {
    const auto drop = [](std::vector<ir::ValueId>& values, size_t at) {
      values.erase(values.begin() + static_cast<ptrdiff_t>(at));
    };
    for (size_t slot = op.results.size(); slot-- > 0;) {
      if (slotIsLive(op, slot)) continue;
      drop(op.results, slot);
      for (ir::Region& region : op.regions) drop(region.ops.back().operands, slot);
      if (op.name != "scf.for") continue;
      drop(op.operands, kLoopControls + slot);
      drop(op.regions[0].arguments, slot + 1);
    }
  }

  std::vector<bool> live_;
  bool changed_ = true;
};

}  // namespace

void removeDeadCode(ir::Function& function) { Liveness(function).sweep(function.body); }

}  // namespace lanesmith::front::cce

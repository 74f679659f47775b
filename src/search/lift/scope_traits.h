#pragma once

#include <vector>

#include "search/lift/analysis.h"

namespace lanesmith::lift {

/// The traits of the ops in one vector scope. It knows an op by its first result, so the ops may move.
class ScopeTraits {
 public:
  ScopeTraits(const isa::Isa& isa, const ir::Function& function, const ir::Op& scope)
      : traits_(function.values.size()) {
    ir::walk(scope.regions.front(), [&](const ir::Op& op) {
      if (!isInstruction(op)) return;
      const isa::Traits& traits = isa.bind(function, op).traits();
      changesCtrl_ |= traits.writesSpecial;
      if (!op.results.empty()) traits_[op.results.front()] = &traits;
    });
  }

  /// Null for an op with regions, or with no result.
  [[nodiscard]] const isa::Traits* of(const ir::Op& op) const {
    return op.results.empty() ? nullptr : traits_[op.results.front()];
  }
  [[nodiscard]] bool changesCtrl() const { return changesCtrl_; }

 private:
  std::vector<const isa::Traits*> traits_;
  bool changesCtrl_ = false;
};

}  // namespace lanesmith::lift

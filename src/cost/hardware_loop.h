// What the vendor's compiler can make of the loops in a vector scope.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "cost/trace.h"

namespace lanesmith::cost {

/// An outermost loop of a vector scope, and how each scalar in it changes.
class LoopNest {
 public:
  LoopNest(const ir::Function& function, const ir::Op& outermost);

  /// Why `loop` cannot be a hardware loop; empty if it can.
  [[nodiscard]] std::string_view obstacle(const ir::Op& loop) const;
  /// The scalar ops of `region` itself that run in every iteration. What is invariant is hoisted, and what is
  /// linear in the counters is left to the address generators.
  [[nodiscard]] Control scalarWork(const ir::Region& region) const;

 private:
  struct Change {
    int depth = 0;  ///< Of the innermost loop in which it changes; the outermost is 1.
    bool linear = true;
    const ir::Op* op = nullptr;
  };

  void study(const ir::Op& op, int depth);
  [[nodiscard]] Change changeOf(ir::ValueId value) const;
  [[nodiscard]] bool isBranch(const ir::Op& op) const;

  const ir::Function& function_;
  std::unordered_map<ir::ValueId, Change> changes_;  ///< Of the scalars that are not invariant.
  std::unordered_map<const ir::Region*, Control> work_;
  std::unordered_set<ir::ValueId> tailCounts_;  ///< What each `plt` takes, before any casts.
};

/// Adds to a count of a `Control`, which stops at its largest value.
inline void addTo(uint8_t& count, int more) {
  count = static_cast<uint8_t>(std::min(count + more, UINT8_MAX));
}

}  // namespace lanesmith::cost

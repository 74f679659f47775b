// How loops and scalar work hold up the dispatch of vector instructions.
#pragma once

#include <algorithm>
#include <utility>

#include "cost/trace.h"

namespace lanesmith::cost {

class FrontEnd {
 public:
  explicit FrontEnd(const Machine& machine)
      : machine_(machine), lastDispatch_(machine.entry - 1), lastControl_(lastDispatch_) {}

  /// The first cycle in which the instruction after `control` can be dispatched. Ask once for each
  /// instruction.
  int64_t opensAt(const Control& control) {
    if (!control.any()) return 0;
    // An iteration takes at least a cycle, and its scalar ops run beside its vector instructions.
    const int64_t paced = lastControl_ + control.repeats + int64_t{control.scalars} * machine_.scalarOp +
                          int64_t{control.divides} * machine_.scalarDivide;
    int64_t from = lastDispatch_;
    int64_t stall = int64_t{control.branches} * machine_.softwareLoop;
    if (control.loops > 0) {
      const bool first = !std::exchange(loopSeen_, true) && control.branches == 0;
      if (first) from = machine_.entry;
      stall += (first ? machine_.firstLoop : machine_.laterLoop) +
               (control.loops - 1 + control.repeats) * machine_.nestedLoop;
    }
    return std::max(paced, from + stall);
  }

  void dispatched(const Control& control, int64_t now) {
    lastDispatch_ = now;
    if (control.any()) lastControl_ = now;
  }

 private:
  const Machine& machine_;
  int64_t lastDispatch_;
  int64_t lastControl_;  ///< The dispatch of the last instruction that began an iteration.
  bool loopSeen_ = false;
};

}  // namespace lanesmith::cost

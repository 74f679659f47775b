// How loops and scalar work hold up the dispatch of vector instructions.
#pragma once

#include <algorithm>
#include <optional>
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
    if (control.exits && machine_.earlySetup != 0) exit_ = Exit{lastDispatch_};
    if (!control.any()) return 0;
    if (control.branches > 0) exit_.reset();
    if (exit_) exit_->repeats += control.repeats;
    // An iteration takes at least a cycle, and its scalar ops run beside its vector instructions.
    const int64_t paced = lastControl_ + control.repeats + int64_t{control.scalars} * machine_.scalarOp +
                          int64_t{control.divides} * machine_.scalarDivide;
    int64_t from = lastDispatch_;
    int64_t stall = int64_t{control.branches} * machine_.softwareLoop;
    if (control.loops > 0) {
      const bool first = !std::exchange(loopSeen_, true) && control.branches == 0;
      const Exit since = std::exchange(exit_, std::nullopt).value_or(Exit{lastDispatch_, control.repeats});
      from = first ? machine_.entry : since.at;
      stall += (first ? machine_.firstLoop : machine_.laterLoop) +
               (control.loops - 1 + since.repeats) * machine_.nestedLoop;
    }
    return std::max(paced, from + stall);
  }

  void dispatched(const Control& control, int64_t now) {
    lastDispatch_ = now;
    if (control.any()) lastControl_ = now;
  }

 private:
  /// The next loop is set up from the end of the last one, while the instructions between them are
  /// dispatched.
  struct Exit {
    int64_t at = 0;
    int64_t repeats = 0;  ///< Of the loops around it, since then.
  };

  const Machine& machine_;
  int64_t lastDispatch_;
  int64_t lastControl_;  ///< The dispatch of the last instruction that began an iteration.
  std::optional<Exit> exit_;
  bool loopSeen_ = false;
};

}  // namespace lanesmith::cost

// How many registers a program keeps live at once, in the order in which it is written.
#pragma once

#include <functional>

#include "ir/program.h"

namespace lanesmith::ir {

struct Pressure {
  int live = 0;
  const Op* at = nullptr;  ///< Where the peak is first reached.
};

/// `kind` is Register or Mask. A bitcast shares its operand's register.
[[nodiscard]] Pressure peakPressure(const Function& function, Type::Kind kind);

/// The same, for the values that `counts` chooses.
[[nodiscard]] Pressure peakPressure(const Function& function, const std::function<bool(ValueId)>& counts);

}  // namespace lanesmith::ir

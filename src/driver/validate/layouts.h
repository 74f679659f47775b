// The layouts that a compiler may have given to logical arguments and results that name none.
#pragma once

#include <string>
#include <vector>

#include "ir/program.h"

namespace lanesmith::driver {

struct LaidOutValue {
  bool inSource = true;
  bool isResult = false;
  size_t position = 0;
  ir::Type type;  ///< With its layout.
};

using LayoutGuess = std::vector<LaidOutValue>;

/// Each way to lay out such values so that they fill the other function's registers, the likeliest first.
/// Empty if there is no such value, or no way.
[[nodiscard]] std::vector<LayoutGuess> guessLayouts(const ir::Function& source, const ir::Function& target);

void applyLayouts(const LayoutGuess& guess, ir::Function& source, ir::Function& target);

/// Whether it is what a type with no layout means anyway.
[[nodiscard]] bool isContiguous(const LayoutGuess& guess);

/// `argument 0 is TYPE and result 0 is TYPE`.
[[nodiscard]] std::string describe(const LayoutGuess& guess);

}  // namespace lanesmith::driver

// A vector function, taken out of the code around it.
#pragma once

#include <string>
#include <vector>

#include "ir/program.h"

namespace lanesmith::front::cce {

struct Extracted {
  /// Its arguments are named by their paths, such as `this.tiling.rows`.
  ir::Function function;
  /// For each argument, a C++ expression that gives its value where the vector function starts. It is empty
  /// if the variable has changed by then. The address of a tensor is an integer, and needs a cast.
  std::vector<std::string> spellings;
};

}  // namespace lanesmith::front::cce

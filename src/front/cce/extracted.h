// A vector function, taken out of the code around it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ir/program.h"

namespace lanesmith::front::cce {

/// A variable, a member or a named constant, as the code at the start of a vector function sees it.
struct Variable {
  std::string spelling;  ///< Such as `rows` or `this->tiling->rows`.
  ir::Type type;         ///< An integer is signed or unsigned.
  ir::ValueId value = 0;
  bool needsCast = false;  ///< It holds an address, but is no plain pointer to the elements of `type`.
};

struct Extracted {
  /// Its arguments are named by their paths, such as `this.tiling.rows`.
  ir::Function function;
  /// For each argument, a C++ expression that gives its value where the vector function starts. It is empty
  /// if the variable has changed by then. The address of a tensor is an integer, and needs a cast.
  std::vector<std::string> spellings;
  /// By position: the one constant that a method was seen to assign to a member. It is only a guess.
  std::map<int, int64_t> likely;

  // These are only made for a function that is to be rewritten.
  std::vector<Variable> variables;
  /// Computes the variables from the arguments. A value has the same number here as in `function`.
  ir::Function context;
  /// Why a proof of equivalence is not enough to replace the function. Empty if it is.
  std::string obstacle;
};

}  // namespace lanesmith::front::cce

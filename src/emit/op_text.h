// Prints one op that has no regions, by its row of the syntax table.
#pragma once

#include <string>
#include <vector>

#include "emit/mlir.h"

namespace lanesmith::emit {

/// An op, with its values already named and their types spelled.
struct SpelledOp {
  const ir::Op& op;
  std::vector<std::string> operands;
  std::vector<std::string> operandTypes;
  std::vector<std::string> resultTypes;
  ir::Type result;  ///< The first result's type, which a constant's value has.
};

/// From the op's name on. An op that fits none of its custom forms is printed in the generic one.
[[nodiscard]] std::string opText(const SpelledOp& spelled, Form form);

/// `: (operand types) -> result types`, after a space.
[[nodiscard]] std::string signatureText(const SpelledOp& spelled);

}  // namespace lanesmith::emit

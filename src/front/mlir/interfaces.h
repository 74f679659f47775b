// The typing rules of the ops that have regions.
#pragma once

#include <string_view>
#include <vector>

#include "front/mlir/statement.h"
#include "ir/type.h"

namespace lanesmith::front::mlir {

using Types = std::vector<ir::Type>;

/// How a block ends: with the op `terminator`, which gives values of `types`.
struct Ending {
  std::string_view terminator;
  Types types;
};

/// What one region takes, and how it ends.
struct Interface {
  Types arguments;
  Ending ending;
};

/// One for each region that `statement` must have. Throws `Error` if its operands and results do not suit it.
[[nodiscard]] std::vector<Interface> interfaces(const Source& source, const Statement& statement,
                                                const Types& operands, const Types& results);

void requireTypes(const Source& source, std::string_view at, std::string_view what, const Types& found,
                  const Types& wanted);

}  // namespace lanesmith::front::mlir

// Finds the run-time count behind the masks of a tail.
#pragma once

#include <optional>
#include <span>

#include "search/lift/analysis.h"

namespace lanesmith::lift {

/// The integer from which the masks of the stores are made: how much is still to write.
struct Count {
  Affine form;
  ir::Element element = ir::Element::Index;
  /// A value that holds it, if there is one: it stops at zero where `form` would go below.
  std::optional<ir::ValueId> value;
  bool isUnsigned = false;
  /// This much of it makes one unit, and so does any remainder: 2 where it counts fp4 numbers and not bytes.
  int64_t perUnit = 1;
};

/// None if the masks of `stores` are made from no such integer.
[[nodiscard]] std::optional<Count> countOf(const Analysis& analysis, std::span<const ir::Op* const> stores);

/// For an op that makes a mask from a register's position and a total, the count that is left at that
/// position.
[[nodiscard]] std::optional<Affine> positionalCount(const Analysis& analysis, const ir::Op& op);

/// Whether `op` makes a mask. Any integer that it gives too is what that mask leaves of a count.
[[nodiscard]] bool givesMask(const Analysis& analysis, const ir::Op* op);

}  // namespace lanesmith::lift

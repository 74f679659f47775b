// Finds the run-time count behind the masks of a tail.
#pragma once

#include <optional>
#include <span>

#include "search/lift/analysis.h"

namespace lanesmith::lift {

/// The integer from which the masks of the stores are made: how much is still to write.
struct Count {
  Index form;
  ir::Element element = ir::Element::Index;
  /// Whether `form` is the very number, which may be negative, and not only the same modulo `element`.
  bool isExact = false;
  bool isUnsigned = false;
  /// This much of it makes one unit, and so does any remainder: 2 where it counts fp4 numbers and not bytes.
  int64_t perUnit = 1;
};

/// None if the masks of `stores` are made from no such integer.
[[nodiscard]] std::optional<Count> countOf(const Analysis& analysis, std::span<const ir::Op* const> stores);

/// The closed form of what a loop carries or gives, without the clamp at zero that a tail mask puts on it.
/// For any other value, its form.
[[nodiscard]] Index countdownOf(const Analysis& analysis, ir::ValueId value);

}  // namespace lanesmith::lift

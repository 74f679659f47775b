// Logical masks in mask registers.
#pragma once

#include <optional>
#include <vector>

#include "search/lift/rote/code.h"

namespace lanesmith::lift {

using Bits = std::vector<bool>;

/// The first `count` lanes in each group of `size`.
struct GroupPrefix {
  ir::ValueId count = 0;
  int size = 0;
};

/// What is known of a logical mask. Both may be absent, or present.
[[nodiscard]] std::optional<GroupPrefix> prefixOf(const Analysis& analysis, ir::ValueId mask);
[[nodiscard]] std::optional<Bits> constantBitsOf(const Analysis& analysis, ir::ValueId mask);

/// The logical mask that `op` runs under or selects by, if it has one.
[[nodiscard]] std::optional<ir::ValueId> maskOperandOf(const Analysis& analysis, const ir::Op& op);

/// Of one register. Lanes past the end of `bits` are inactive.
[[nodiscard]] ir::ValueId constantMask(RoteCode& code, int laneBytes, const Bits& bits);

/// The part of a logical mask that governs register `reg` of a vector with lanes of `laneBytes`. Lanes past
/// the vector's end are inactive. Throws `Unlowerable`.
[[nodiscard]] ir::ValueId physicalMask(RoteCode& code, ir::ValueId mask, int laneBytes, int reg);

/// The registers of its layout. Throws `Unlowerable` unless that is contiguous.
[[nodiscard]] Values unpackMask(RoteCode& code, ir::ValueId mask);

}  // namespace lanesmith::lift

// Integers and pointers as sums of multiples of SSA values.
#pragma once

#include <cstdint>

#include "ir/program.h"
#include "support/affine.h"

namespace lanesmith::front::cce {

/// The number that the bits of an SSA value stand for. A pointer stands for its address.
struct Atom {
  ir::ValueId value = 0;
  bool isSigned = false;

  auto operator<=>(const Atom&) const = default;
};

/// A C++ integer of `w` bits is held as a sum that is congruent to it modulo 2^w. So addition, scaling and
/// truncation are exact on the sum, and wrap-around costs an op only where a value is widened.
using Affine = AffineForm<Atom>;

/// The type that `arith` computes in: signless, and `index` for 64 bits.
[[nodiscard]] ir::Element arithmeticType(ir::Element type);
/// The signless type of the same width.
[[nodiscard]] ir::Element signless(ir::Element type);
/// The value of `type` that has the low bits of `bits`. An unsigned one of 64 bits keeps them as they are.
[[nodiscard]] int64_t wrap(int64_t bits, ir::Element type);

}  // namespace lanesmith::front::cce

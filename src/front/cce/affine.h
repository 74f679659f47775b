// Integers and pointers as sums of multiples of SSA values.
#pragma once

#include "ir/integers.h"
#include "ir/program.h"
#include "support/linear_form.h"

namespace lanesmith::front::cce {

/// The number that the bits of an SSA value stand for. A pointer stands for its address.
struct Atom {
  ir::ValueId value = 0;
  bool isSigned = false;

  auto operator<=>(const Atom&) const = default;
};

/// A C++ integer of `w` bits is held as a sum that is congruent to it modulo 2^w. So addition, scaling and
/// truncation are exact on the sum, and wrap-around costs an op only where a value is widened.
using Affine = LinearForm<Atom>;

/// The signless integer of the same width.
[[nodiscard]] inline ir::Element signless(ir::Element type) {
  return ir::integerOf(ir::bits(type), ir::Sign::Signless);
}

/// The type that `arith` computes in: signless, and `index` for 64 bits.
[[nodiscard]] inline ir::Element arithmeticType(ir::Element type) {
  return ir::bits(type) == 64 ? ir::Element::Index : signless(type);
}

}  // namespace lanesmith::front::cce

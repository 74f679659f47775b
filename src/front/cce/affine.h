// Integers and pointers as sums of multiples of SSA values.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "ir/program.h"

namespace lanesmith::front::cce {

/// The number that the bits of an SSA value stand for. A pointer stands for its address.
struct Atom {
  ir::ValueId value = 0;
  bool isSigned = false;

  auto operator<=>(const Atom&) const = default;
};

/// A C++ integer of `w` bits is held as a sum that is congruent to it modulo 2^w. So addition, scaling and
/// truncation are exact on the sum, and wrap-around costs an op only where a value is widened.
struct Affine {
  int64_t constant = 0;
  std::map<Atom, int64_t> terms;  ///< No coefficient is 0.

  [[nodiscard]] static Affine of(Atom atom) { return {0, {{atom, 1}}}; }
  [[nodiscard]] std::optional<int64_t> asConstant() const;
  [[nodiscard]] std::optional<Atom> asAtom() const;
  /// The quotient, if `divisor`, which is positive, divides every coefficient.
  [[nodiscard]] std::optional<Affine> over(int64_t divisor) const;

  bool operator==(const Affine&) const = default;
};

[[nodiscard]] Affine operator+(Affine left, const Affine& right);
[[nodiscard]] Affine operator*(const Affine& left, int64_t factor);
[[nodiscard]] inline Affine operator-(Affine left, const Affine& right) {
  return std::move(left) + right * -1;
}

__extension__ using Wide = __int128;

/// A closed range of mathematical integers.
struct Range {
  Wide low = 0;
  Wide high = 0;

  /// All values of an integer type.
  [[nodiscard]] static Range of(ir::Element type);
  [[nodiscard]] bool within(const Range& outer) const { return outer.low <= low && high <= outer.high; }
};

/// Of the integer types of `Type`, where I1 is `bool`.
[[nodiscard]] inline bool isSigned(ir::Element type) {
  return type != ir::Element::I1 && !ir::isUnsigned(type);
}
/// The type that `arith` computes in: signless, and `index` for 64 bits.
[[nodiscard]] ir::Element arithmeticType(ir::Element type);
/// The signless type of the same width.
[[nodiscard]] ir::Element signless(ir::Element type);
/// The value of `type` that has the low bits of `bits`. An unsigned one of 64 bits keeps them as they are.
[[nodiscard]] int64_t wrap(int64_t bits, ir::Element type);

}  // namespace lanesmith::front::cce

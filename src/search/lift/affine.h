#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "ir/program.h"

namespace lanesmith::lift {

/// A constant plus multiples of atoms. An atom is an SSA value; a loop's induction variable stands for the
/// number of trips completed. A pointer counts bytes. Nothing wraps here: the proof finds it if that matters.
struct Affine {
  int64_t constant = 0;
  std::map<ir::ValueId, int64_t> terms;  ///< No coefficient is zero.

  [[nodiscard]] static Affine atom(ir::ValueId value) { return {0, {{value, 1}}}; }

  [[nodiscard]] bool isConstant() const { return terms.empty(); }
  [[nodiscard]] int64_t coefficient(ir::ValueId atom) const;
  [[nodiscard]] Affine variablePart() const { return {0, terms}; }
  /// With `atom` replaced by `value`.
  [[nodiscard]] Affine with(ir::ValueId atom, const Affine& value) const;

  auto operator<=>(const Affine&) const = default;
};

[[nodiscard]] Affine operator+(Affine a, const Affine& b);
[[nodiscard]] Affine operator*(const Affine& a, int64_t factor);
[[nodiscard]] inline Affine operator-(const Affine& a, const Affine& b) { return a + b * -1; }
[[nodiscard]] inline Affine operator+(const Affine& a, int64_t b) { return a + Affine{b}; }

/// None unless `divisor` is positive and divides every part.
[[nodiscard]] std::optional<Affine> exactQuotient(Affine a, int64_t divisor);

[[nodiscard]] constexpr int64_t ceilDiv(int64_t a, int64_t b) { return a / b + (a % b > 0 ? 1 : 0); }
/// From 0 up to `b`, also for a negative `a`.
[[nodiscard]] constexpr int64_t floorMod(int64_t a, int64_t b) { return (a % b + b) % b; }

}  // namespace lanesmith::lift

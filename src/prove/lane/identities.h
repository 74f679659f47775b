// What the prover knows of floats without a solver. Each rule is data, which `prove_test` proves against the
// circuits of `numeric`.
#pragma once

#include <string_view>
#include <vector>

#include "ir/type.h"
#include "term/pool.h"

namespace lanesmith::prove {

/// A set of the constants below.
using Properties = unsigned;
inline constexpr Properties kNotNan = 1;
inline constexpr Properties kNotNegative = 2;  ///< A NaN of either sign, or a number whose sign bit is clear.
inline constexpr Properties kNotMinusZero = 4;
inline constexpr Properties kNotZero = 8;
inline constexpr Properties kFinite = 16;
inline constexpr Properties kSignClear = 32;
inline constexpr Properties kSignSet = 64;
inline constexpr Properties kAllProperties = 127;

/// The condition that `value`, read as a float of type `element`, has all of `properties`.
[[nodiscard]] term::Term holds(Properties properties, ir::Element element, term::Term value);

/// How the two sides of an identity may differ. Each includes the one before.
enum class Tolerance : uint8_t {
  None,
  NanBits,  ///< Where one is a NaN, the other is some NaN.
  ZeroSign,
};

/// What a rule needs of one variable of its pattern.
struct Premise {
  term::Term variable;
  ir::Element element;
  Properties properties;
};

/// For all values of the variables that meet the premises, `pattern` equals `replacement`.
struct Identity {
  std::string_view name;
  term::Term pattern;
  term::Term replacement;
  std::vector<Premise> premises;
  Tolerance tolerance = Tolerance::NanBits;
  /// It applies only where the first variable precedes the second, since it could be applied to its result.
  bool ordered = false;
  /// It takes a term out of a sum, so it waits until sums are regrouped.
  bool leavesSum = false;
};

/// For all values of the variables that meet the premises, `pattern` has `properties`.
struct Inference {
  term::Term pattern;
  Properties properties;
  std::vector<Premise> premises;
};

/// The rules for the terms that have one operation at the top. A pattern is a term whose variables are
/// numbered from 0 by their symbol's index.
struct Theory {
  static constexpr size_t kMostVariables = 3;

  ir::Element element = ir::Element::I1;  ///< As which each pattern is read.
  std::vector<Identity> identities;       ///< Applied from left to right, the first that fits.
  std::vector<Inference> inferences;
  std::vector<Identity> laws;  ///< By which operands are sorted and trees regrouped.
};

/// These live as long as the process, and are safe to share between threads. Finding one takes a lock.
[[nodiscard]] const Theory& theoryOf(const term::Function& function);
/// Of selections and integer operations on the bits of a float of this type.
[[nodiscard]] const Theory& theoryOfBits(ir::Element element);

/// Whether arithmetic on this type has rules.
[[nodiscard]] inline bool hasTheory(ir::Element element) {
  return element == ir::Element::F16 || element == ir::Element::BF16 || element == ir::Element::F32;
}

}  // namespace lanesmith::prove

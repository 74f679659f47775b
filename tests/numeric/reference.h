// Number formats by plain exact arithmetic on the host. It shares no code with the circuits that it checks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "numeric/operations.h"

namespace lanesmith::testing {

/// Holds every value of every type exactly, 64-bit integers too.
using Real = long double;

[[nodiscard]] Real valueOf(ir::Element element, uint64_t bits);

struct Cast {
  ir::Element from;
  ir::Element to;
  numeric::Rounding rounding = numeric::Rounding::NearestEven;
  numeric::Overflow overflow = numeric::Overflow::NoSaturate;
};

/// Describes the first input on which the circuit and the reference disagree. Empty if there is none.
[[nodiscard]] std::string firstMismatch(const Cast& cast, const std::vector<uint64_t>& inputs);
/// The same for one rounding to a whole number of type `element`.
[[nodiscard]] std::string firstIntegralMismatch(ir::Element element, numeric::Rounding rounding,
                                                const std::vector<uint64_t>& inputs);
/// The same for an exact float operation, which takes its operands in turn from `inputs`.
[[nodiscard]] std::string firstMismatch(numeric::Operation operation, ir::Element element,
                                        const std::vector<uint64_t>& inputs);

/// The f32 values at and next to each value of a float type of at most 16 bits, and each point halfway
/// between two. For an integer type, the same for the integers near zero and near each power of two.
[[nodiscard]] std::vector<uint64_t> boundariesInF32(ir::Element to);

}  // namespace lanesmith::testing

// IEEE 754 sums and products before their one rounding.
#pragma once

#include "numeric/number.h"

namespace lanesmith::numeric {

/// Exact. Its significand is as wide as those of `a` and `b` together.
[[nodiscard]] Number product(const Number& a, const Number& b);

/// Of two decoded numbers of one format. Normalized, and exact but for a sticky last bit, so that it rounds
/// as the exact sum does.
[[nodiscard]] Number sum(const Number& a, const Number& b);

/// `a * b + c`, likewise.
[[nodiscard]] Number productSum(const Number& a, const Number& b, const Number& c);

}  // namespace lanesmith::numeric

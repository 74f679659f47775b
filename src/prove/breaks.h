// Where a bounded term changes its behaviour as one variable grows. These only guide how a box is divided: a
// poor answer costs time, and never soundness.
#pragma once

#include <vector>

#include "term/bounded.h"

namespace lanesmith::prove {

inline constexpr int64_t kLongestPeriod = 1 << 16;

/// After how many steps of the variable the parts of a term repeat.
struct Cycles {
  int64_t quotients = 1;  ///< Its quotients and remainders, all together.
  int64_t wraps = 1;      ///< The narrow integer that takes longest to wrap.
};
[[nodiscard]] Cycles cyclesOf(term::Term term, term::Symbol variable);

/// Where a tabulated term leaves each stretch in which its values lie within `slack` of each other.
[[nodiscard]] std::vector<Wide> stretches(term::Term term, const Range& variable, int64_t slack);

/// The values at which the innermost comparison or overflow that the variable can decide comes into doubt,
/// and out of it.
[[nodiscard]] std::vector<Wide> thresholds(term::Term term, term::Symbol variable);

}  // namespace lanesmith::prove

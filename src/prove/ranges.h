#pragma once

#include <algorithm>
#include <vector>

#include "support/range.h"

namespace lanesmith::prove {

/// The same values as sorted ranges, of which no two meet or touch.
[[nodiscard]] inline std::vector<Range> merged(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::low);
  std::vector<Range> apart;
  for (const Range& next : ranges) {
    if (apart.empty() || next.low > apart.back().high + 1) apart.push_back(next);
    apart.back().high = std::max(apart.back().high, next.high);
  }
  return apart;
}

}  // namespace lanesmith::prove

// Intervals of mathematical integers, wide enough for sums and products of 64-bit values.
#pragma once

#include <algorithm>
#include <compare>

namespace lanesmith {

__extension__ using Wide = __int128;

/// A closed interval.
struct Range {
  Wide low = 0;
  Wide high = 0;

  [[nodiscard]] Wide size() const { return high - low + 1; }
  [[nodiscard]] bool contains(Wide value) const { return low <= value && value <= high; }
  [[nodiscard]] bool within(const Range& other) const { return other.low <= low && high <= other.high; }
  [[nodiscard]] Wide nearest(Wide value) const { return std::clamp(value, low, high); }
  /// Its size is not positive if the two do not meet.
  [[nodiscard]] Range intersect(const Range& other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  /// Holds every difference of their values.
  [[nodiscard]] Range operator-(const Range& other) const { return {low - other.high, high - other.low}; }
  auto operator<=>(const Range&) const = default;
};

[[nodiscard]] constexpr Range signedRange(int width) {
  return {-(Wide{1} << (width - 1)), (Wide{1} << (width - 1)) - 1};
}
[[nodiscard]] constexpr Range unsignedRange(int width) { return {0, (Wide{1} << width) - 1}; }

}  // namespace lanesmith

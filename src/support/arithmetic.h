#pragma once

#include <type_traits>

namespace lanesmith {

/// `a / b` rounded up, for a positive `b`.
template <typename A, typename B>
[[nodiscard]] constexpr std::common_type_t<A, B> ceilDiv(A a, B b) {
  return a / b + (a % b > 0 ? 1 : 0);
}

/// `a / b` rounded down, for a positive `b`.
template <typename A, typename B>
[[nodiscard]] constexpr std::common_type_t<A, B> floorDiv(A a, B b) {
  return a / b - (a % b < 0 ? 1 : 0);
}

/// From 0 up to a positive `b`, also for a negative `a`.
template <typename A, typename B>
[[nodiscard]] constexpr std::common_type_t<A, B> floorMod(A a, B b) {
  return a - floorDiv(a, b) * b;
}

/// The least multiple of a positive `b` that is at least `a`.
template <typename A, typename B>
[[nodiscard]] constexpr std::common_type_t<A, B> roundUp(A a, B b) {
  return ceilDiv(a, b) * b;
}

}  // namespace lanesmith

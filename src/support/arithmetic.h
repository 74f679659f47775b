#pragma once

#include <type_traits>

namespace lanesmith {

/// `a / b` rounded up, for a positive `b`.
template <typename A, typename B>
[[nodiscard]] constexpr std::common_type_t<A, B> ceilDiv(A a, B b) {
  return a / b + (a % b > 0 ? 1 : 0);
}

}  // namespace lanesmith

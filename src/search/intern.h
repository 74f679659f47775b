#pragma once

#include <algorithm>
#include <vector>

namespace lanesmith::search {

/// The position of `value` in `known`, to which it is added if it is new.
template <typename T>
[[nodiscard]] int intern(std::vector<T>& known, const T& value) {
  const auto position = std::ranges::find(known, value) - known.begin();
  if (position == std::ssize(known)) known.push_back(value);
  return static_cast<int>(position);
}

}  // namespace lanesmith::search

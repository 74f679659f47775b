#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace lanesmith {

/// `std::stable_sort`, which in libstdc++ 12 calls a deprecated function that Clang warns of.
template <typename Item, typename Key>
void sortStably(std::vector<Item>& items, const Key& key) {
  std::vector<std::pair<decltype(key(items.front())), size_t>> order;
  for (const Item& item : items) order.emplace_back(key(item), order.size());
  std::ranges::sort(order);
  std::vector<Item> sorted;
  for (const auto& each : order) sorted.push_back(std::move(items[each.second]));
  items = std::move(sorted);
}

}  // namespace lanesmith

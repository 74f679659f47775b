// The vector that the searches minimize, and Pareto fronts over it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "cost/timing.h"

namespace lanesmith::search {

/// A count of instructions, then their ticks on each unit under the default scenario, then the most that any
/// scenario charges each unit. Usages add up.
struct Usage {
  static constexpr size_t kUsual = 1;
  static constexpr size_t kWorst = kUsual + cost::kUnitCount;
  static constexpr size_t kSize = kWorst + cost::kUnitCount;
  std::array<int32_t, kSize> counts{};

  [[nodiscard]] int instructions() const { return counts[0]; }
  /// The port bound under the default scenario.
  [[nodiscard]] int ticks() const { return *std::max_element(&counts[kUsual], &counts[kWorst]); }
  [[nodiscard]] int worstTicks() const { return *std::max_element(counts.begin() + kWorst, counts.end()); }
  [[nodiscard]] cost::Use use() const {
    cost::Use usual{};
    std::copy_n(&counts[kUsual], cost::kUnitCount, usual.begin());
    return usual;
  }

  /// No greater in any component.
  [[nodiscard]] bool covers(const Usage& other) const {
    bool all = true;
    for (size_t i = 0; i < kSize; ++i) all &= counts[i] <= other.counts[i];
    return all;
  }
  /// A total order that puts the more promising first.
  [[nodiscard]] bool before(const Usage& other) const {
    const int mine = ticks();
    const int theirs = other.ticks();
    return mine != theirs ? mine < theirs : counts < other.counts;
  }

  Usage& operator+=(const Usage& other) {
    for (size_t i = 0; i < kSize; ++i) counts[i] += other.counts[i];
    return *this;
  }
  [[nodiscard]] friend Usage operator+(Usage a, const Usage& b) { return a += b; }
  [[nodiscard]] friend Usage operator*(Usage a, int times) {
    for (int32_t& count : a.counts) count *= times;
    return a;
  }
  bool operator==(const Usage&) const = default;
};

/// Items of which none has a `usage` that covers another's. Of two that tie, the first stays.
template <typename Item>
class Front {
 public:
  [[nodiscard]] bool covers(const Usage& usage) const {
    return std::ranges::any_of(items_, [&](const Item& item) { return item.usage.covers(usage); });
  }

  /// Whether something that takes at least `usage` is not worth finishing: it is covered, or it is so much
  /// slower than a known item that no schedule or scenario would prefer it.
  [[nodiscard]] bool rulesOut(const Usage& usage) const {
    const int ticks = usage.ticks();
    return std::ranges::any_of(items_, [&](const Item& item) {
      return item.usage.covers(usage) ||
             (ticks > kSlack * item.usage.worstTicks() && usage.instructions() >= item.usage.instructions());
    });
  }

  void insert(Item item) {
    if (covers(item.usage)) return;
    std::erase_if(items_, [&](const Item& other) { return item.usage.covers(other.usage); });
    items_.push_back(std::move(item));
  }

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] bool empty() const { return items_.empty(); }

 private:
  static constexpr int kSlack = 2;
  std::vector<Item> items_;
};

}  // namespace lanesmith::search

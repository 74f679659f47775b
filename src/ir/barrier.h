// The kinds of `mem_bar`, and the accesses that each one orders.
#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>

namespace lanesmith::ir {

/// The accesses that a barrier tells apart.
enum class AccessGroup : uint8_t { VectorLoad, VectorStore, ScalarLoad, ScalarStore };
inline constexpr size_t kAccessGroups = 4;

[[nodiscard]] constexpr AccessGroup accessGroup(bool isScalar, bool isStore) {
  using enum AccessGroup;
  return isScalar ? (isStore ? ScalarStore : ScalarLoad) : (isStore ? VectorStore : VectorLoad);
}

[[nodiscard]] constexpr size_t indexOf(AccessGroup group) { return static_cast<size_t>(group); }

/// Later accesses of the groups that it `holds` wait for earlier ones of the groups that it `awaits`.
struct Barrier {
  std::string_view kind;
  std::bitset<kAccessGroups> awaits;
  std::bitset<kAccessGroups> holds;

  [[nodiscard]] bool orders(AccessGroup earlier, AccessGroup later) const {
    return awaits[indexOf(earlier)] && holds[indexOf(later)];
  }
  /// It orders both the loads and the stores of a unit.
  [[nodiscard]] bool isFull() const { return awaits.count() > 1; }
  [[nodiscard]] bool isAmongVectors() const {
    return ((awaits | holds) >> indexOf(AccessGroup::ScalarLoad)).none();
  }
};

/// The kind that orders all vector accesses.
inline constexpr const char* kFullBarrier = "VV_ALL";

/// One of an unknown kind orders nothing.
[[nodiscard]] Barrier barrierOfKind(std::string_view kind);
/// The narrowest kind that orders these two groups.
[[nodiscard]] std::string_view barrierBetween(AccessGroup earlier, AccessGroup later);

}  // namespace lanesmith::ir

#pragma once

#include <cstdint>

namespace lanesmith {

/// One step of a hash for tables in memory.
[[nodiscard]] constexpr uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}

}  // namespace lanesmith

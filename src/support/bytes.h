// Little-endian values of up to eight bytes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lanesmith {

inline void appendBytes(std::vector<uint8_t>& bytes, uint64_t value, int count) {
  for (int byte = 0; byte < count; ++byte) bytes.push_back(static_cast<uint8_t>(value >> (8 * byte)));
}

/// The `count` bytes from `offset`, with zeros past the end of `bytes`.
[[nodiscard]] inline uint64_t valueAt(std::span<const uint8_t> bytes, int64_t offset, int count) {
  uint64_t value = 0;
  for (int byte = 0; byte < count && offset + byte < std::ssize(bytes); ++byte)
    value |= uint64_t{bytes[offset + byte]} << (8 * byte);
  return value;
}

}  // namespace lanesmith

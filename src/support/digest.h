#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace lanesmith {

/// The 64-bit FNV-1a hash of `text`, in hex. It is the same on every platform, and tells only of accidents.
[[nodiscard]] inline std::string digest(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace lanesmith

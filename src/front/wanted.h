#pragma once

#include <cstdint>

namespace lanesmith::front {

/// Which functions a reader takes from a file.
enum class Wanted : uint8_t {
  One,        ///< The one that is named, or else the file's only kernel.
  Named,      ///< The one that is named, and no other.
  AllKernels  ///< All, unless one is named.
};

}  // namespace lanesmith::front

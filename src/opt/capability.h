// The transformations of a nest, as a user can switch them off and as the report names them.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/error.h"

namespace lanesmith::opt {

enum class Capability : uint8_t {
  Unroll,
  Forward,
  Fuse,
  Algebra,
  Shuffles,
  Streams,
  Hoist,
  Split,
  Reductions,
  Banks,
  Jam,
  Pipeline
};

inline constexpr auto kCapabilityNames =
    std::to_array<std::string_view>({"unroll", "forward", "fuse", "algebra", "shuffles", "streams", "hoist",
                                     "split", "reductions", "banks", "jam", "pipeline"});

using Capabilities = std::bitset<kCapabilityNames.size()>;

[[nodiscard]] constexpr size_t bit(Capability capability) { return static_cast<size_t>(capability); }
[[nodiscard]] constexpr std::string_view name(Capability capability) {
  return kCapabilityNames[bit(capability)];
}

/// One thing that was done to a vector scope.
struct Transformation {
  Capability capability;
  Location where;
  std::string description;
  /// Predicted cycles of the scope. 0 where it did not fit the register files on the way.
  int64_t before = 0;
  int64_t after = 0;
};

}  // namespace lanesmith::opt

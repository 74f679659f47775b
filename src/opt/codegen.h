// From a nest back to ops.
#pragma once

#include "opt/nest.h"

namespace lanesmith::opt {

/// In instructions.
struct SizeLimits {
  int perPercent = 150;  ///< So many count as much as one percent of the cycles.
  int growth = 1024;     ///< How many the schedules of one loop may add.
};
/// For a patch, which its author has to read.
inline constexpr SizeLimits kReadableSizes{6, 96};

enum class Scalars : uint8_t {
  /// All are of type `index`, and lie inside the scope. The compiler narrows them.
  Index,
  /// By the vendor's rules for hardware loops. The scope has only 16-bit and 32-bit integers and no
  /// conditional, and its bounds are computed before it.
  Narrow,
};

/// Vector scopes that follow each other in one region, with only scalar code between them. They are known by
/// their positions among all the scopes of the function.
struct ScopeGroup {
  size_t first = 0;
  size_t count = 1;
};

/// Replaces the scopes by one that holds `nest`, and returns it. `function` has the values that the nest was
/// raised with.
ir::Op& replaceScopes(ir::Function& function, const ScopeGroup& group, const LoopNest& nest, Scalars scalars);

/// Writes again, with `Narrow` scalars, each scope that has a nest.
[[nodiscard]] ir::Function withNarrowScalars(const isa::Isa& isa, const ir::Function& function);

}  // namespace lanesmith::opt

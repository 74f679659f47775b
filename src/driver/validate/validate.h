// Verifies a compiler's output, where its input or a later pass leaves something open.
#pragma once

#include "prove/verify.h"

namespace lanesmith::driver {

struct ValidateOptions {
  prove::Options proof;
  /// A proof may rest on the layouts that were found for logical arguments and results that have none.
  bool inferLayouts = false;
  /// A later pass inserts each `mem_bar` that is missing.
  bool assumeBarriers = false;
};

/// A verdict, and the functions that it speaks of: with the layouts and barriers that its assumptions list.
struct Validation {
  ir::Function source;
  ir::Function target;
  prove::Verdict verdict;
};

/// As `prove::verify`, and throws as that does.
[[nodiscard]] Validation validate(const isa::Isa& isa, ir::Function source, ir::Function target,
                                  const ValidateOptions& options);

}  // namespace lanesmith::driver

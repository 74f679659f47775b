// The table's rewrites as MLIR patterns.
#pragma once

#include "lanesmith/Facts.h"
#include "mlir/IR/PatternMatch.h"

namespace lanesmith {

/// Adds a pattern for each instance of each rewrite. A pattern fires only where it has established every
/// condition of its rule, from the IR or from `options`. Apply them bottom-up, as the greedy driver does by
/// default, so that the widest match is tried first. They create `arith` and `pto` ops.
void populateRewrites(mlir::RewritePatternSet& patterns, const Options& options = {});

}  // namespace lanesmith

// The table's rewrites as MLIR patterns.
#pragma once

#include "lanesmith/Facts.h"
#include "mlir/IR/PatternMatch.h"

namespace lanesmith {

/// Adds the patterns of the table's rewrites. A rewrite fires only where every condition of its rule is
/// established, from the IR or from `options`. A pattern may change the whole function around its root, so
/// apply them with the greedy driver. They create `arith` and `pto` ops.
void populateRewrites(mlir::RewritePatternSet& patterns, const Options& options = {});

}  // namespace lanesmith

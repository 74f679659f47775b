// Finds the ops that a rewrite's match describes. Whether they may be replaced is for Rewrites.cpp to say.
#pragma once

#include <optional>

#include "lanesmith/Emit.h"
#include "lanesmith/Facts.h"
#include "llvm/ADT/SetVector.h"

namespace lanesmith {

struct Match {
  /// Each comes after those whose results it uses.
  llvm::SetVector<mlir::Operation*> ops;
  Operands operands;
  ByteAddress source;
  ByteAddress result;
};

/// The occurrence of `rule.match` whose last step is `root`. All its stores are in the block of `root`.
std::optional<Match> findMatch(mlir::Operation* root, const table::Rule& rule,
                               const table::Instance& instance);

}  // namespace lanesmith

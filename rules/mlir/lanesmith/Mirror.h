// An MLIR function as the code of "lanesmith/Rules.h" sees it, and the way back.
#pragma once

#include <vector>

#include "lanesmith/Rules.h"
#include "mlir/IR/PatternMatch.h"

namespace lanesmith {

class Mirror {
 public:
  explicit Mirror(mlir::Operation* function);

  /// False for a function with no body, or with a region of several blocks. Nothing else may then be called.
  bool isWhole() const { return isWhole_; }
  table::Function& function() { return function_; }
  mlir::Operation* opAt(int origin) const { return origins_[origin]; }

  /// Makes the changes in the MLIR function. It creates `arith`, `scf` and `pto` ops.
  void commit(mlir::RewriterBase& rewriter);

 private:
  bool read(mlir::Region& region, table::Block& block);
  table::Type mirror(mlir::Type type);
  void write(mlir::RewriterBase& rewriter, const table::Block& block, mlir::Block& target);
  mlir::Operation* create(mlir::RewriterBase& rewriter, const table::Op& op, mlir::Location location);

  mlir::Operation* root_;
  table::Function function_;
  std::vector<mlir::Operation*> origins_;
  std::vector<bool> kept_;
  llvm::DenseMap<mlir::Value, table::Value> numbers_;
  llvm::DenseMap<table::Value, mlir::Value> values_;
  llvm::DenseMap<mlir::Type, table::Type> types_;
  bool isWhole_;
};

}  // namespace lanesmith

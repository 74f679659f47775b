// What the IR shows about integers and addresses. Each answer is "certainly" or "not known".
#pragma once

#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Value.h"

namespace lanesmith {

/// What the compiler knows and the IR does not say.
struct Options {
  /// The pointer arguments of a function are 32-byte aligned.
  bool alignedArguments = false;
  /// What is reached through one pointer argument is not reached through another.
  bool distinctArguments = false;
  /// Bytes past a kernel's own loads that it is safe to read.
  int overRead = 0;
};

/// `root + constant + the sum of factor * value`, in bytes, modulo 2^64.
struct ByteAddress {
  mlir::Value root;  ///< A pointer of unknown origin, or null for the start of the Unified Buffer.
  llvm::SmallDenseMap<mlir::Value, uint64_t> factors;
  uint64_t constant = 0;

  bool operator==(const ByteAddress& other) const {
    return root == other.root && constant == other.constant && factors == other.factors;
  }
};

/// The address of `pointer[offset]`, where `offset` counts units of `unitBytes`.
ByteAddress addressOf(mlir::Value pointer, mlir::Value offset, int64_t unitBytes);

struct Footprint {
  ByteAddress start;
  int64_t bytes = 0;
  bool isStore = false;
};

/// For a `vlds`, `vldsx2`, `vsts` or `vstsx2`: at least the bytes that it touches.
std::optional<Footprint> footprintOf(mlir::Operation* op);

bool isAligned(const ByteAddress& address, int alignment, const Options& options);
bool areDisjoint(const Footprint& a, const Footprint& b, const Options& options);
bool liesWithin(mlir::Value integer, int64_t least, int64_t most);

}  // namespace lanesmith

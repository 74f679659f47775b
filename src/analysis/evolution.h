// Scalar evolution: a closed form for each integer and pointer of a function.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/index.h"
#include "analysis/op_table.h"
#include "ir/views.h"

namespace lanesmith::analysis {

/// The values that integer arguments may take, by position.
using ArgumentRanges = std::map<int, Range>;

/// An `scf.for` in a vector scope whose step is a positive constant.
struct CountedLoop {
  Atom counter;
  Index trips;  ///< Never negative.
};

[[nodiscard]] inline bool hasIndex(const ir::Type& type) { return isIntegerScalar(type) || isPointer(type); }

/// It refers to the ops of the function, which must stay in place. Safe to share between threads.
class Evolution {
 public:
  Evolution(const OpTable& ops, const ir::Function& function, const ArgumentRanges& arguments = {});

  /// Of an integer or a pointer, modulo the size of its type; or the bits of a constant float. What has no
  /// closed form is its own `Value` atom.
  [[nodiscard]] const Index& of(ir::ValueId value) const { return indices_[value]; }
  /// The number that an op sees which reads an integer with, or without, a sign.
  [[nodiscard]] Index signedOf(ir::ValueId value) const;
  [[nodiscard]] Index unsignedOf(ir::ValueId value) const;
  [[nodiscard]] const CountedLoop* loop(const ir::Op& op) const;

 private:
  void visit(const ir::Region& region, bool inScope);
  void visitLoop(ir::ForOp loop, bool inScope);
  void closeCarried(ir::ForOp loop, const CountedLoop& counted);
  void derive(const ir::Op& op, bool inScope);
  void fold(const ir::Op& op, const OpInfo& info);
  [[nodiscard]] Index pointerOf(const ir::Op& op, const OpInfo& info) const;
  [[nodiscard]] std::optional<Index> arithmetic(const ir::Op& op) const;
  [[nodiscard]] Index unknown(ir::ValueId value) const;

  const OpTable& ops_;
  const ir::Function& function_;
  std::vector<Index> indices_;
  std::map<ir::ValueId, CountedLoop> loops_;  ///< By induction variable.
};

/// The lanes of a mask of this type.
[[nodiscard]] inline int lanesOfMask(const ir::Type& mask) {
  return ir::kRegisterBytes / ir::bytes(mask.element);
}

}  // namespace lanesmith::analysis

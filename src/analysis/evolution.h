// Scalar evolution: a closed form for each integer and pointer of a function.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/index.h"
#include "analysis/op_table.h"
#include "ir/views.h"

namespace lanesmith::analysis {

/// What is known of an integer argument.
struct ArgumentFact {
  Range range;
  int64_t alignment = 1;
};
/// By position.
using ArgumentFacts = std::map<int, ArgumentFact>;

/// An `scf.for` whose step is a positive constant. Outside a vector scope, no index mentions its counter.
struct CountedLoop {
  Atom counter;
  Index trips;  ///< Never negative.
  Index lower;
  Index extent;  ///< The upper bound less the lower.
  int64_t step = 1;
  Atom induction;  ///< Its variable, as a plain value.
};

[[nodiscard]] inline bool hasIndex(const ir::Type& type) { return isIntegerScalar(type) || isPointer(type); }

/// It refers to the ops of the function, which must stay in place. Safe to share between threads.
class Evolution {
 public:
  Evolution(const OpTable& ops, const ir::Function& function, const ArgumentFacts& arguments = {});

  /// Of an integer or a pointer, modulo the size of its type; or the bits of a constant float. What has no
  /// closed form is its own `Value` atom.
  [[nodiscard]] const Index& of(ir::ValueId value) const { return indices_[value]; }
  /// The number that an op sees which reads an integer with, or without, a sign.
  [[nodiscard]] Index signedOf(ir::ValueId value) const;
  [[nodiscard]] Index unsignedOf(ir::ValueId value) const;
  [[nodiscard]] const CountedLoop* loop(const ir::Op& op) const;
  /// For an op that makes a mask from a register's position and a total, the count that is left there.
  [[nodiscard]] std::optional<Index> positionalCount(const ir::Op& op) const;
  /// `index` over the variables of its loops, and not their counters.
  [[nodiscard]] Index overInductions(Index index) const;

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
  return isLogical(mask) ? mask.lanes : ir::kRegisterBytes / ir::bytes(mask.element);
}

}  // namespace lanesmith::analysis

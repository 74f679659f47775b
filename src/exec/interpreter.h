// Control flow. For the files of this folder.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "exec/block.h"
#include "exec/core.h"
#include "term/bounded.h"

namespace lanesmith::exec {

/// By how much each carried value grows in one period of its loop; nothing, where that is no constant. A
/// value that is not listed is first tried as one that stays the same.
using Strides = std::map<ir::ValueId, std::optional<int64_t>>;

/// Thrown when a stride was corrected, so that the execution must start again.
struct StridesChanged {};

class Interpreter {
 public:
  Interpreter(const ir::Function& function, const Setting& setting, Outcome& outcome, Strides& strides);

  /// Runs the function's body, and returns its results.
  std::vector<isa::Value> call(const Program::Block& body, const std::vector<isa::Value>& arguments);

 private:
  struct Slot {
    isa::Value value;
    Origin origin = 0;
  };

  void run(const Step& step);
  void runRegion(const Step& step, size_t index);
  void runInstruction(const Step& step);
  [[nodiscard]] Origin addressOrigin(const ir::Op& op);
  void runIf(const Step& step);
  void runWhile(const Step& step);
  void forward(std::span<const ir::ValueId> from, std::span<const ir::ValueId> to);
  /// Where `condition` holds, `values` take the contents of `taken`.
  void merge(term::Term condition, std::span<const Slot> taken, std::span<const ir::ValueId> values);
  [[nodiscard]] std::vector<Slot> copyOf(std::span<const ir::ValueId> values) const;
  void skip(const Step& step);
  void refineMasks(const ir::Op& op);
  [[nodiscard]] term::Term scalar(ir::ValueId value) const { return slots_[value].value.terms[0]; }

  // In loops.cpp.
  void runFor(const Step& step);
  void iterate(const Step& step, term::Term first, term::Term stride, Wide trips);
  void iterateGuarded(const Step& step, term::Term trips);
  void runPeriods(const Step& step, term::Term count, int64_t tripsEach, int64_t stride);
  [[nodiscard]] isa::Value carriedAt(ir::ValueId carried, const isa::Value& entry, term::Term period,
                                     term::Term count);
  [[nodiscard]] bool correctStride(ir::ValueId carried, const isa::Value& entry, term::Term period,
                                   term::Term count);
  void limitTrips(const Step& step, Wide trips) const;

  const ir::Function& function_;
  const Setting& setting_;
  Outcome& outcome_;
  Strides& strides_;
  Core core_;
  std::vector<Slot> slots_;
  int64_t enclosingTrips_ = 1;  ///< At most one more than the limit.
  int64_t probeEnd_ = 0;
  int64_t carriedTerms_ = 0;

  std::vector<const isa::Value*> operands_;
  std::vector<Origin> origins_;
  std::vector<isa::Value> results_;
  std::vector<Slot> moving_;
};

}  // namespace lanesmith::exec

// Control flow. For the files of this folder.
#pragma once

#include <span>
#include <vector>

#include "exec/block.h"
#include "exec/core.h"

namespace lanesmith::exec {

/// An SSA value, and the loads that it comes from.
struct Slot {
  isa::Value value;
  Origin origin = 0;
};

class Interpreter {
 public:
  Interpreter(const Program& program, const Setting& setting, Outcome& outcome, Liveness* liveness);

  /// Runs the function's body, and returns its results.
  std::vector<isa::Value> call(const std::vector<isa::Value>& arguments);

 private:
  class CountedLoop;

  void run(const Step& step);
  void runRegion(const Step& step, size_t index);
  void runInstruction(const Step& step);
  [[nodiscard]] Origin addressOrigin(const ir::Op& op);
  void runIf(const Step& step);
  void runFor(const Step& step);
  void runWhile(const Step& step);
  void limitTrips(const Step& step, Wide trips) const;
  void forward(std::span<const ir::ValueId> from, std::span<const ir::ValueId> to);
  /// Where `condition` holds, `values` take the contents of `taken`.
  void merge(term::Term condition, std::span<const Slot> taken, std::span<const ir::ValueId> values);
  [[nodiscard]] std::vector<Slot> copyOf(std::span<const ir::ValueId> values) const;
  /// Runs `body` where `condition` holds, and elsewhere leaves `values` as they are.
  void runWhere(term::Term condition, std::span<const ir::ValueId> values, const std::function<void()>& body);
  void skip(const Step& step);
  [[nodiscard]] term::Term scalar(ir::ValueId value) const { return slots_[value].value.terms[0]; }

  const Program& program_;
  const ir::Function& function_;
  const Setting& setting_;
  Core core_;
  bool followsData_;
  std::vector<Slot> slots_;
  int64_t enclosingTrips_ = 1;  ///< At most one more than the limit.
  int64_t probeEnd_ = 0;

  std::vector<const isa::Value*> operands_;
  std::vector<Origin> origins_;
  std::vector<isa::Value> results_;
  std::vector<Slot> moving_;
};

}  // namespace lanesmith::exec

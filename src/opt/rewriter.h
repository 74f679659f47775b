// The one walk that replaces statements, and what a transformation may ask and build on the way.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "opt/nest.h"

namespace lanesmith::opt {

/// Thrown by a rewrite that does not apply after all. What it has added is taken back.
struct NoMatch {};

class Rewriter {
 public:
  /// Appends what replaces a statement to `block()`, and returns the values that replace its results.
  /// Returns nothing to keep the statement.
  using Rule = std::function<std::optional<Values>(Rewriter&, const Statement&)>;

  /// Offers each statement to `rule` in order, and a loop after its body. Returns whether any was replaced.
  static bool run(LoopNest& nest, const Rule& rule);

  [[nodiscard]] LoopNest& nest() const { return nest_; }
  /// The statements before the one on offer, in its own block.
  [[nodiscard]] Block& block() const { return *block_; }
  /// How many loops lie around it.
  [[nodiscard]] int depth() const { return depth_; }

  /// Null unless an instruction gives `value`.
  [[nodiscard]] const Statement* definition(ValueId value) const;
  /// Null unless the contents of `value` are known.
  [[nodiscard]] const isa::Value* constantOf(ValueId value);
  /// The lanes of a register whose contents are known. Throws `NoMatch` otherwise.
  [[nodiscard]] std::vector<int64_t> lanesOf(ValueId value, int laneBytes);
  /// Whether every lane of the instruction is known to be active.
  [[nodiscard]] bool isUnmasked(const Statement& statement);
  /// Whether all 32-bit lanes of `value` are known to be equal.
  [[nodiscard]] bool isUniform(ValueId value) const;

  /// Removes an earlier store of `block()`, once the rule has matched.
  void erase(size_t position) { erased_.push_back(position); }

  /// These throw `NoMatch` if the machine has no such instruction.
  Values add(const isa::Form& form, std::vector<Operand> operands, const ir::Op* source = nullptr);
  Values add(Statement statement);
  ValueId allLanes(int laneBytes);
  /// A mask that has the first 32-bit lane of `mask` in every lane.
  ValueId widened(ValueId mask);
  /// The first `count` lanes.
  ValueId firstLanes(int laneBytes, const Index& count);
  ValueId splat(ir::Element element, const Index& bits);
  /// 0, 1, 2 and so on.
  ValueId iota(int laneBytes);
  /// An instruction on all lanes of registers of `element`. An `Index` is a scalar.
  ValueId compute(const std::string& name, ir::Element element, std::vector<Operand> operands);
  /// `pto.vintlv` or `pto.vdintlv`.
  Values shuffle(const std::string& name, ir::Element element, ValueId a, ValueId b);
  /// For each lane, the lane of `from` that `indices` names.
  ValueId permute(ir::Element element, ValueId from, ValueId indices);

 private:
  explicit Rewriter(LoopNest& nest) : nest_(nest) {}
  void visit(Block& block, const Rule& rule);
  void define(const Statement& statement);
  void rename(ValueId& value) const;

  LoopNest& nest_;
  Block* block_ = nullptr;
  int depth_ = 0;
  bool changed_ = false;
  std::vector<size_t> erased_;
  std::unordered_map<ValueId, ValueId> replaced_;
  std::unordered_map<ValueId, Statement> definitions_;
  std::unordered_map<ValueId, std::optional<isa::Value>> constants_;
};

[[nodiscard]] ir::Element unsignedOf(int laneBytes);
/// The type of a scalar operand that goes with lanes of `element`.
[[nodiscard]] ir::Type scalarFor(ir::Element element);

}  // namespace lanesmith::opt

#include "cost/outline.h"

#include <algorithm>

#include "cost/hardware_loop.h"
#include "exec/block.h"
#include "ir/op_kind.h"

namespace lanesmith::cost {
namespace {

using Block = exec::Program::Block;
using Kind = Node::Kind;

std::optional<Kind> integerKind(std::string_view name) {
  constexpr auto kKinds = std::to_array<std::pair<std::string_view, Kind>>({
      {"arith.addi", Kind::Add},
      {"arith.subi", Kind::Subtract},
      {"arith.muli", Kind::Multiply},
      {"arith.index_cast", Kind::SignExtend},
      {"arith.extsi", Kind::SignExtend},
      {"arith.trunci", Kind::SignExtend},
      {"arith.index_castui", Kind::ZeroExtend},
      {"arith.extui", Kind::ZeroExtend},
  });
  const auto* found = std::ranges::find(kKinds, name, [](const auto& entry) { return entry.first; });
  return found == kKinds.end() ? std::nullopt : std::optional(found->second);
}

class Outliner {
 public:
  Outliner(const Model& model, const ir::Function& function)
      : model_(model),
        function_(function),
        needed_(function.values.size()),
        indices_(needed_),
        constant_(needed_) {}

  Outline run(const Block& body) && {
    while (demand(body)) {
    }
    outline_.varies.resize(function_.values.size());
    outline_.body = outlineBlock(body, false, kNoLoop);
    return std::move(outline_);
  }

 private:
  [[nodiscard]] bool isRegister(ir::ValueId value) const {
    const ir::Type& type = function_.typeOf(value);
    return !isScalar(type) && !isPointer(type);
  }
  [[nodiscard]] bool isVectorOp(const ir::Op& op) const {
    const auto holds = [this](ir::ValueId value) { return isRegister(value); };
    return std::ranges::any_of(op.operands, holds) || std::ranges::any_of(op.results, holds) ||
           (op.results.empty() && model_.classify(function_, op, 0));
  }
  static bool any(const std::vector<bool>& marks, std::span<const ir::ValueId> values) {
    return std::ranges::any_of(values, [&](ir::ValueId value) { return marks[value]; });
  }

  void mark(std::vector<bool>& marks, ir::ValueId value) {
    changed_ |= !marks[value];
    marks[value] = true;
  }
  /// What is asked of the values `to` is asked of those that flow into them.
  void flow(std::span<const ir::ValueId> from, std::span<const ir::ValueId> to) {
    for (size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
      if (needed_[to[i]]) mark(needed_, from[i]);
      if (indices_[to[i]]) mark(indices_, from[i]);
    }
  }

  /// Marks, backwards, the scalars that addresses and branches need, and the registers that indices need.
  /// Returns whether another pass may mark more.
  bool demand(const Block& body) {
    changed_ = false;
    demandBlock(body);
    return changed_;
  }
  void demandBlock(const Block& block) {
    for (auto step = block.steps.rbegin(); step != block.steps.rend(); ++step) {
      step->instruction ? demandInstruction(*step->op, step->instruction->traits()) : demandRegions(*step);
    }
  }

  void demandRegions(const exec::Step& step) {
    const ir::Op& op = *step.op;
    const std::span<const ir::ValueId> operands = op.operands;
    if (step.kind == exec::Step::Kind::For) {
      const auto carried = std::span(op.regions[0].arguments).subspan(1);
      for (const ir::ValueId bound : operands.first(3)) mark(needed_, bound);
      flow(carried, op.results);
      flow(step.blocks[0].yielded, carried);
      flow(operands.subspan(3), carried);
    } else if (step.kind == exec::Step::Kind::While) {
      const auto passed = std::span(step.blocks[0].yielded).subspan(1);
      mark(needed_, step.blocks[0].yielded[0]);
      flow(passed, op.results);
      flow(passed, op.regions[1].arguments);
      flow(step.blocks[1].yielded, op.regions[0].arguments);
      flow(operands, op.regions[0].arguments);
    } else {
      for (const ir::ValueId condition : operands) mark(needed_, condition);
      for (const Block& block : step.blocks) flow(block.yielded, op.results);
    }
    for (const Block& block : step.blocks) demandBlock(block);
  }

  void demandInstruction(const ir::Op& op, const isa::Traits& traits) {
    const bool accesses = (traits.loads || traits.stores) && traits.pipe == isa::Pipe::Vector;
    const bool makesIndices = !accesses && any(indices_, op.results);
    if (!accesses && !makesIndices && !any(needed_, op.results)) return;
    for (const ir::ValueId operand : op.operands) {
      if (!isRegister(operand)) {
        mark(needed_, operand);
      } else if (makesIndices) {
        mark(indices_, operand);
      }
    }
    const auto index = accesses ? indexOperand(function_, op, traits) : std::nullopt;
    if (!index) return;
    mark(indices_, *index);
    if (traits.maskOperand >= 0) mark(indices_, op.operands[traits.maskOperand]);
  }

  /// Whether a vector scope begins or ends in `block`, so that a loop around it is scalar code.
  [[nodiscard]] bool holdsBoundary(const Block& block) const {
    return std::ranges::any_of(block.steps, [this](const exec::Step& step) {
      if (step.instruction) return step.op->results.empty() && !isVectorOp(*step.op);
      return step.kind == exec::Step::Kind::Scope ||
             std::ranges::any_of(step.blocks, [this](const Block& inner) { return holdsBoundary(inner); });
    });
  }

  Body outlineBlock(const Block& block, bool inScope, int loop) {
    Body body{.arguments = block.region->arguments, .yielded = block.yielded};
    body.nodes.reserve(block.steps.size());
    for (const exec::Step& step : block.steps) {
      if (!step.instruction) {
        body.nodes.push_back(outlineRegions(step, inScope, loop));
        continue;
      }
      if (!inScope && step.instruction->traits().loads && !isVectorOp(*step.op))
        body.nodes.push_back({.kind = Kind::Wait, .op = step.op});
      if (auto node = outlineInstruction(step, inScope, loop)) body.nodes.push_back(std::move(*node));
    }
    if (loop != kNoLoop) body.work = loops_->scalarWork(*block.region);
    return body;
  }

  Node outlineRegions(const exec::Step& step, bool inScope, int loop) {
    using From = exec::Step::Kind;
    Node node{.kind = step.kind == From::Scope ? Kind::Scope
                      : step.kind == From::If  ? Kind::If
                      : step.kind == From::For ? Kind::For
                                               : Kind::While,
              .op = step.op};
    const auto bounded = [this](const Block& block) { return holdsBoundary(block); };
    if (node.kind >= Kind::For && (inScope || std::ranges::none_of(step.blocks, bounded))) {
      if (loop == kNoLoop) loops_.emplace(function_, *step.op);
      node.index = static_cast<int>(outline_.loops.size());
      outline_.loops.push_back({step.op, loop, loops_->obstacle(*step.op)});
      loop = node.index;
    }
    node.once =
        node.kind == Kind::For && std::ranges::all_of(std::span(step.op->operands).first(3),
                                                      [this](ir::ValueId bound) { return constant_[bound]; });
    for (const ir::ValueId result : step.op->results) outline_.varies[result] = true;
    for (const Block& block : step.blocks) {
      for (const ir::ValueId argument : block.region->arguments) outline_.varies[argument] = true;
      node.bodies.push_back(outlineBlock(block, inScope || node.kind == Kind::Scope, loop));
    }
    return node;
  }

  std::optional<Node> outlineInstruction(const exec::Step& step, bool inScope, int loop) {
    const ir::Op& op = *step.op;
    Node node{.op = &op, .instruction = &*step.instruction, .once = !any(outline_.varies, op.operands)};
    for (const ir::ValueId result : op.results) {
      outline_.varies[result] = !node.once;
      constant_[result] = step.instruction->traits().pure() &&
                          std::ranges::all_of(op.operands, [this](ir::ValueId id) { return constant_[id]; });
    }
    if (isVectorOp(op)) {
      node.kind = Kind::Vector;
      node.givesIndices = any(indices_, op.results);
      node.givesScalar = std::ranges::any_of(op.results, [this](ir::ValueId result) {
        return needed_[result] && isScalar(function_.typeOf(result));
      });
      node.index = static_cast<int>(outline_.sites.size());
      outline_.sites.push_back({&op, loop});
      return node;
    }
    if (op.results.empty()) {
      node.kind = Kind::Boundary;
      return inScope ? std::nullopt : std::optional(std::move(node));
    }
    if (!any(needed_, op.results)) return std::nullopt;
    const ir::Type& type = function_.typeOf(op.results[0]);
    if (const auto kind = integerKind(op.name)) {
      node.kind = *kind;
      node.operandSlack = static_cast<uint8_t>(64 - bits(function_.typeOf(op.operands[0]).element));
      node.resultSlack = static_cast<uint8_t>(64 - bits(type.element));
    } else if (isPointer(type) && ir::isA(op.name, ir::Dialect::Vpto, ir::Dialect::Vmi)) {
      node.kind = Kind::Pointer;
    }
    return node;
  }

  const Model& model_;
  const ir::Function& function_;
  std::vector<bool> needed_;    ///< By value.
  std::vector<bool> indices_;   ///< By value.
  std::vector<bool> constant_;  ///< By value: whether the compiler knows it.
  bool changed_ = false;
  std::optional<LoopNest> loops_;  ///< The nest that is being outlined.
  Outline outline_;
};

}  // namespace

std::optional<ir::ValueId> indexOperand(const ir::Function& function, const ir::Op& op,
                                        const isa::Traits& traits) {
  if (!traits.loads && !traits.stores) return std::nullopt;
  // The data of a store comes before its pointer, and indices come after.
  const auto pointer =
      std::ranges::find_if(op.operands, [&](ir::ValueId value) { return isPointer(function.typeOf(value)); });
  const auto index = std::find_if(pointer, op.operands.end(), [&](ir::ValueId value) {
    return function.typeOf(value).is(ir::Type::Kind::Register);
  });
  return index == op.operands.end() ? std::nullopt : std::optional(*index);
}

Outline outlineOf(const Model& model, const exec::Program& program) {
  return Outliner(model, program.function()).run(program.body());
}

}  // namespace lanesmith::cost

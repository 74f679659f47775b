#include "search/bytes/plan.h"

#include <algorithm>
#include <map>

namespace lanesmith::search::bytes {
namespace {

using Kind = Decision::Kind;

/// A gather of the first lane needs no indices.
isa::Form broadcastForm(int laneBytes) {
  const ir::Type type = ir::Type::vreg(unsignedOf(laneBytes));
  return {"pto.vdup", {type, ir::Type::mask(laneBytes)}, {type}, {{"position", "LOWEST"}}};
}

class Emitter {
 public:
  Emitter(const Tile& tile, std::span<const Decision> plan) : plan_(plan), assembler_(tile) {}

  Assembler run() && {
    for (const Decision& decision : plan_) {
      const auto at = static_cast<int>(decision.at);
      if (decision.kind == Kind::Store)
        assembler_.store(*decision.move, operandsOf(decision), decision.port, at, decision.count);
      if (decision.kind == Kind::Output)
        assembler_.setRegister(decision.port, at, operandsOf(decision).front());
    }
    return std::move(assembler_);
  }

 private:
  /// An operand that nothing reads is given the register of the other.
  std::vector<Operand> operandsOf(const Decision& decision) {
    std::vector<Operand> operands;
    for (const GoalId goal : decision.operands)
      operands.push_back(valueOf(goal == kNoGoal ? std::ranges::max(decision.operands) : goal));
    return operands;
  }

  Operand valueOf(GoalId goal) {
    if (goal < 0) return assembler_.zeros();
    if (const auto known = values_.find(goal); known != values_.end()) return known->second;
    const Decision& decision = *std::ranges::find_if(
        plan_, [&](const Decision& each) { return each.made[0] == goal || each.made[1] == goal; });
    const std::vector<Operand> results = resultsOf(decision);
    return values_[goal] = decision.made[0] == goal ? results.front() : results.back();
  }

  std::vector<Operand> resultsOf(const Decision& decision) {
    std::vector<Operand> operands = operandsOf(decision);
    switch (decision.kind) {
      case Kind::Load: return assembler_.load(*decision.move, decision.port, decision.at);
      case Kind::Input: return {operand::Register{decision.port, static_cast<int>(decision.at)}};
      case Kind::Apply: return {assembler_.apply(*decision.source, *decision.move, operands)};
      case Kind::Unite: return operands;
      case Kind::Blend:
        operands.push_back(assembler_.prefixMask(decision.move->form.operands.back(), decision.count));
        break;
      case Kind::Gather:
        if (decision.indices.terms.empty() && decision.indices.base == 0)
          return assembler_.run(broadcastForm(decision.indices.laneBytes), std::move(operands),
                                decision.move->usage);
        operands.push_back(assemble(decision.indices, assembler_));
        break;
      default: break;
    }
    return assembler_.run(*decision.move, std::move(operands));
  }

  std::span<const Decision> plan_;
  Assembler assembler_;
  std::map<GoalId, Operand> values_;
};

}  // namespace

Assembler assemble(const Tile& tile, std::span<const Decision> plan) { return Emitter(tile, plan).run(); }

}  // namespace lanesmith::search::bytes

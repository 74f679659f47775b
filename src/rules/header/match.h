// Finds the ops of a rewrite's match.
#pragma once

#include "rules/header/builder.h"

namespace lanesmith::table {

/// `pge` and `pset` are one function. The type of the result tells their widths apart.
inline bool isSameOp(std::string_view a, std::string_view b) {
  return a == b || (ir::isA(a, OpKind::PatternMask) && ir::isA(b, OpKind::PatternMask));
}

/// A partial match. It is copied before each guess, so a wrong guess needs no undoing.
class Match {
 public:
  Match(const Function& function, const Facts& facts, const Rule& rule, const Instance& instance)
      : function_(&function),
        facts_(&facts),
        rule_(&rule),
        instance_(&instance),
        arguments_(rule.parameters.size),
        addresses_(rule.parameters.size),
        bound_(rule.match.steps.size) {}

  /// Matches the last step with `root`, and every other store with the nearest op that fits.
  bool find(Op& root) {
    const std::size_t last = bound_.size() - 1;
    if (!matchStep(last, root)) return false;
    for (std::size_t step = last; step-- > 0;) {
      if (rule_->match.steps[step]->outputs.size == 0 && !matchSibling(step, root)) return false;
    }
    // Every load must have been reached: the replacement may read whatever the whole match reads.
    for (std::size_t step = 0; step < last; ++step) {
      if (bound_[step] == nullptr && !rule_->match.steps[step]->invariant) return false;
    }
    return std::none_of(arguments_.begin(), arguments_.end(),
                        [](const Argument& argument) { return argument.value == kNoValue; });
  }

  const std::vector<Argument>& arguments() const { return arguments_; }
  /// For each parameter that is a pointer.
  const std::vector<std::optional<Address>>& addresses() const { return addresses_; }
  /// Whether `op` is matched by a step that is not invariant.
  bool holds(const Op* op) const { return std::find(bound_.begin(), bound_.end(), op) != bound_.end(); }
  /// For each step; null for an invariant one.
  const std::vector<Op*>& ops() const { return bound_; }

 private:
  /// How many ops on each side of the root are searched for its sibling stores.
  static constexpr std::ptrdiff_t kWindow = 256;

  bool matchStep(std::size_t index, Op& op) {
    const Step& step = *rule_->match.steps[index];
    if (bound_[index] != nullptr) return bound_[index] == &op;
    if (!looksLike(step, op) || (step.outputs.size == 0 && holds(&op))) return false;
    // The address comes first, because it is what tells siblings apart.
    if (step.pointer >= 0 && !matchAddress(step, op)) return false;
    for (int i = 0; i < static_cast<int>(step.inputs.size); ++i) {
      const int operand = step.pointer >= 0 && i > step.pointer ? i + 1 : i;
      if (i != step.pointer && !matchValue(step.inputs[i], op.operands[operand])) return false;
    }
    // Any op will do for each use of an invariant step: all of them give the same value.
    if (!step.invariant) bound_[index] = &op;
    return true;
  }

  bool matchSibling(std::size_t index, Op& root) {
    const std::vector<Op*>& ops = root.block->ops;
    const std::ptrdiff_t middle = root.block->find(&root) - root.block->ops.begin();
    for (std::ptrdiff_t distance = 1; distance <= kWindow; ++distance) {
      for (const std::ptrdiff_t at : {middle - distance, middle + distance}) {
        if (at < 0 || at >= static_cast<std::ptrdiff_t>(ops.size())) continue;
        if (ops[at]->name != rule_->match.steps[index]->op) continue;
        if (Match trial = *this; trial.matchStep(index, *ops[at])) {
          *this = std::move(trial);
          return true;
        }
      }
    }
    return false;
  }

  bool looksLike(const Step& step, const Op& op) const {
    if (op.operands.size() != step.inputs.size + (step.pointer >= 0 ? 1 : 0) || !op.blocks.empty())
      return false;
    if (op.results.size() != step.outputs.size || !isSameOp(op.name, step.op)) return false;
    for (std::size_t i = 0; i < op.results.size(); ++i) {
      if (function_->typeOf(op.results[i]) != Type::of(step.outputs[i], *instance_)) return false;
    }
    return essential(op.attributes, op) == essential(attributesOf(step, *instance_), op);
  }

  /// Without those that say what goes without saying for `op`.
  Attributes essential(Attributes attributes, const Op& op) const {
    dropDefault(attributes, "overflowFlags", "#arith.overflow<none>");
    if (op.name == "pto.vlds") dropDefault(attributes, "dist", "NORM");
    if (op.name == "pto.vsts" && !op.operands.empty())
      dropDefault(attributes, "dist",
                  "NORM_B" + std::to_string(8 * bytesOf(function_->typeOf(op.operands[0]).element)));
    return attributes;
  }

  bool matchAddress(const Step& step, const Op& op) {
    const auto parameter = static_cast<std::size_t>(step.inputs[step.pointer]);
    const Value pointer = op.operands[step.pointer];
    if (parameter >= arguments_.size()) return false;
    const Type& type = function_->typeOf(pointer);
    std::optional<Footprint> footprint = facts_->footprintOf(op);
    if (!footprint || type != Type::of(rule_->parameters[parameter], *instance_)) return false;
    footprint->start.bytes.add(step.offset, -bytesOf(type.element));
    if (addresses_[parameter] && !(*addresses_[parameter] == footprint->start)) return false;
    // Any access shows where the base is, and the one at the base itself does so most simply.
    if (!addresses_[parameter] || step.offset == 0)
      arguments_[parameter] = {pointer, op.operands[step.pointer + 1], -step.offset};
    addresses_[parameter] = std::move(footprint->start);
    return true;
  }

  bool matchValue(int number, Value value) {
    auto rest = static_cast<std::size_t>(number);
    if (rest < arguments_.size()) {
      const Type type = Type::of(rule_->parameters[rest], *instance_);
      if (type.kind == Type::Kind::Pointer || function_->typeOf(value) != type) return false;
      if (arguments_[rest].value == kNoValue) arguments_[rest].value = value;
      return arguments_[rest].value == value;
    }
    rest -= arguments_.size();
    std::size_t step = 0;
    while (rest >= rule_->match.steps[step]->outputs.size) rest -= rule_->match.steps[step++]->outputs.size;
    Op* op = function_->definer(value);
    return op != nullptr && rest < op->results.size() && op->results[rest] == value && matchStep(step, *op);
  }

  const Function* function_;
  const Facts* facts_;
  const Rule* rule_;
  const Instance* instance_;
  std::vector<Argument> arguments_;
  std::vector<std::optional<Address>> addresses_;
  std::vector<Op*> bound_;
};

}  // namespace lanesmith::table

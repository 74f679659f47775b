// Builds the instructions that a plan chose.
#pragma once

#include "rules/header/builder.h"
#include "rules/header/graph.h"

namespace lanesmith::table {

/// Gives the scalars, pointers and uniform vectors that a chain takes, as they are in a loop's first trip.
class Invariants {
 public:
  /// With no loop, each is itself.
  Invariants(Function& function, LogicalOps& logical, const Op* loop = nullptr)
      : function_(function), logical_(logical), loop_(loop) {}

  bool isInside(Value value) const { return loop_ != nullptr && function_.blockOf(value).parent == loop_; }

  /// Whether `get` can give `value`. With `inEveryTrip`, it must also not change from trip to trip.
  bool has(Value value, bool inEveryTrip, int depth = 16) {
    if (value == kNoValue || !isInside(value) || function_.is(value, Type::Kind::Predicate)) return true;
    const Op* op = function_.definer(value);
    if (op == nullptr) return !inEveryTrip;
    // Only an op that cannot fault, and that is wholly understood, is made again.
    constexpr std::string_view kCopied[] = {
        "arith.addi",         "arith.subi",  "arith.muli",  "arith.minsi", "arith.maxsi", "arith.index_cast",
        "arith.index_castui", "arith.extsi", "arith.extui", "pto.addptr",  "pto.castptr"};
    const bool isCopied = std::find(std::begin(kCopied), std::end(kCopied), op->name) != std::end(kCopied);
    const bool isConstant = op->name == "arith.constant" && op->attributes.size() == 1 &&
                            std::holds_alternative<std::int64_t>(op->attributes.begin()->second);
    if (!isCopied && !isConstant && !(function_.isPure(*op) && logical_.isUniform(value))) return false;
    return depth > 0 && std::all_of(op->operands.begin(), op->operands.end(),
                                    [&](Value operand) { return has(operand, inEveryTrip, depth - 1); });
  }

  /// A uniform vector is one register, and a mask has every lane on.
  Value get(Builder& builder, Value value, const Type& wanted = {}) {
    if (value == kNoValue || function_.is(value, Type::Kind::Predicate)) return builder.allLanes(wanted);
    if (function_.is(value, Type::Kind::Vector)) return uniform(builder, logical_.resolve(value));
    if (!isInside(value)) return value;
    const Op* op = function_.definer(value);
    if (op == nullptr) return loop_->operands.front();
    std::vector<Value> operands;
    for (const Value operand : op->operands) operands.push_back(get(builder, operand));
    if (op->is(ir::Dialect::Arith) && operands.size() == 2)
      return builder.arith(ir::mnemonicOf(op->name), operands[0], operands[1]);
    return builder
        .op(op->name, operands, {function_.typeOf(value)}, operands.empty() ? op->attributes : Attributes())
        .front();
  }

 private:
  /// It is made where it was, since it may read memory. That place is gone only if it was in the loop.
  Value uniform(Builder& builder, Value value) {
    Op& op = *function_.definer(value);
    if (const auto known = registers_.find(value); known != registers_.end()) return known->second;
    Builder atDefinition(function_, op);
    Builder& place = isInside(value) ? builder : atDefinition;
    const LogicalOp& logical = *logical_.read(op);
    const Rule& rule = *logical.node.rule;
    std::vector<Argument> arguments;
    for (const Value operand : logical.operands)
      arguments.push_back(
          {get(place, operand, Type::of(rule.parameters[arguments.size()], logical.node.instance))});
    return registers_[value] = place.emit(rule, logical.node.instance, arguments).front();
  }

  Function& function_;
  LogicalOps& logical_;
  const Op* loop_;
  std::map<Value, Value> registers_;
};

/// One execution of a chain, for `lanes` elements.
class Tile {
 public:
  Tile(const Graph& graph, const Plan& plan, int lanes, LogicalOps& logical, Invariants& invariants)
      : graph_(graph),
        plan_(plan),
        lanes_(lanes),
        logical_(logical),
        invariants_(invariants),
        values_(2 * graph.ops.size()) {}

  /// Nodes are emitted in order. A load or store takes `address`, and a masked store also `count`.
  void emit(Builder& builder, std::size_t index, const Argument& address, Value count) {
    const Node& node = graph_.chain.nodes[index];
    const Choice& choice = plan_.choices[index];
    std::vector<Registers> inputs;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const Instance moved{node.instance.from, node.instance.from};
      inputs.push_back(apply(builder, choice.conversions[i], moved, values_[node.inputs[i]]));
    }
    if (node.kind == Node::Kind::LaneWise || node.kind == Node::Kind::Uniform) {
      values_[2 * index] = laneWise(builder, index, inputs);
      return;
    }
    Registers registers = inputs.empty() ? Registers() : inputs.front();
    if (inputs.size() == 2) registers = join(inputs, choice.input.factor);
    std::vector<Argument> others;
    if (node.loads() || node.stores()) others.push_back(address);
    if (node.stores() && choice.rule->conditions.mask == Mask::Prefix) others.push_back({count});
    registers = apply(builder, choice.rule, node.instance, registers, others);
    if (node.results() == 2) {
      split(registers, choice.output.factor, index);
    } else {
      values_[2 * index] = std::move(registers);
    }
  }

 private:
  using Registers = std::vector<Value>;

  static Registers apply(Builder& builder, const Rule* rule, const Instance& instance,
                         const Registers& registers, const std::vector<Argument>& others = {}) {
    if (rule == nullptr) return registers;
    std::vector<Argument> arguments;
    for (const Value value : registers) arguments.push_back({value});
    arguments.insert(arguments.end(), others.begin(), others.end());
    return builder.emit(*rule, instance, std::move(arguments));
  }

  Registers laneWise(Builder& builder, std::size_t index, const std::vector<Registers>& inputs) {
    const Node& node = graph_.chain.nodes[index];
    const LogicalOp& logical = *graph_.ops[index];
    Registers results(plan_.choices[index].output.registers(lanes_, bytesOf(node.instance.to)));
    for (std::size_t part = 0; part < results.size(); ++part) {
      if (node.kind == Node::Kind::Uniform) {
        results[part] = invariants_.get(builder, logical.op->results.front());
        continue;
      }
      std::vector<Argument> arguments;
      auto input = inputs.begin();
      for (const Value operand : logical.operands) {
        const Type wanted = Type::of(node.rule->parameters[arguments.size()], node.instance);
        arguments.push_back(
            {logical_.isChained(operand) ? (*input++)[part] : invariants_.get(builder, operand, wanted)});
      }
      results[part] = builder.emit(*node.rule, node.instance, std::move(arguments)).front();
    }
    return results;
  }

  /// Two vectors of `parts` parts each make one of twice the lanes: by turns a part of each, which is the
  /// order both for their interleaving, in twice the parts, and for one after the other, in as many.
  static Registers join(const std::vector<Registers>& two, int parts) {
    Registers joined;
    const auto size = static_cast<std::ptrdiff_t>(two.front().size()) / parts;
    for (std::ptrdiff_t part = 0; part < parts; ++part) {
      for (const Registers& side : two)
        joined.insert(joined.end(), side.begin() + part * size, side.begin() + (part + 1) * size);
    }
    return joined;
  }

  /// The inverse of `join`.
  void split(const Registers& joined, int parts, std::size_t index) {
    const std::size_t size = joined.size() / 2 / parts;
    for (std::size_t at = 0; at < joined.size(); ++at)
      values_[2 * index + at / size % 2].push_back(joined[at]);
  }

  const Graph& graph_;
  const Plan& plan_;
  int lanes_;
  LogicalOps& logical_;
  Invariants& invariants_;
  std::vector<Registers> values_;
};

}  // namespace lanesmith::table

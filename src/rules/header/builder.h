// Adds ops to a function.
#pragma once

#include "rules/header/facts.h"

namespace lanesmith::table {

/// What a rule's parameter stands for. A pointer stands for the element `value[offset + shift]`.
struct Argument {
  Value value = kNoValue;
  Value offset = kNoValue;
  std::int64_t shift = 0;
};

/// A pure op goes in front of the loops that it does not depend on, and is not made if an equal one is there.
class Builder {
 public:
  /// Inserts in front of `before`, or at the end of `block` for null.
  Builder(Function& function, Block& block, const Op* before)
      : function_(function), block_(block), before_(before) {}
  Builder(Function& function, Op& before) : Builder(function, *before.block, &before) {}

  std::vector<Value> op(std::string name, std::vector<Value> operands, const std::vector<Type>& results,
                        Attributes attributes = {}) {
    Op& made = function_.insert(block_, before_, std::move(name), std::move(operands), results,
                                std::move(attributes));
    if (!function_.isPure(made)) return made.results;
    function_.erase(made);
    Block* block = &block_;
    const Op* before = before_;
    const auto isLocal = [&](Value operand) { return &function_.blockOf(operand) == block; };
    while (block->isLoop() && std::none_of(made.operands.begin(), made.operands.end(), isLocal)) {
      before = block->parent;
      block = before->block;
    }
    if (const Op* twin = findTwin(made, block, before)) return twin->results;
    return function_.insert(*block, before, made.name, made.operands, results, made.attributes).results;
  }

  Value constant(std::int64_t number, const std::string& type = "index") {
    return op("arith.constant", {}, {{Type::Kind::Scalar, type}}, {{"value", number}}).front();
  }

  /// Folds constants. `mnemonic` is that of an op of `arith` on two scalars.
  Value arith(std::string_view mnemonic, Value a, Value b) {
    const std::string name = "arith." + std::string(mnemonic);
    const Facts facts(function_, {});
    const Type& type = function_.typeOf(a);
    const Range x = facts.rangeOf(a);
    const Range y = facts.rangeOf(b);
    const auto is = [](const Range& range, int number) {
      return range.least == number && range.most == number;
    };
    if (ir::isA(name, OpKind::Additive) && is(y, 0)) return a;
    if (name == "arith.addi" && is(x, 0)) return b;
    if (name == "arith.muli" && is(y, 1)) return a;
    if (ir::isA(name, OpKind::Minimum, OpKind::Maximum) && ir::isA(name, OpKind::Signed) &&
        (x.most <= y.least || y.most <= x.least))
      return (x.most <= y.least) == ir::isA(name, OpKind::Minimum) ? a : b;
    const Range exact = name == "arith.addi"   ? x + y
                        : name == "arith.subi" ? x + y * Range{-1, -1}
                        : name == "arith.muli" ? x * y
                                               : Range{};
    if (exact.least == exact.most) return constant(exact.least, type.element);
    return op(name, {a, b}, {type}).front();
  }
  Value arithWith(std::string_view name, Value a, std::int64_t b) {
    return arith(name, a, constant(b, function_.typeOf(a).element));
  }

  /// The integer `count`, kept from 0 to `most`, as an `i32`.
  Value clamp(Value count, int most) {
    count = arithWith("minsi", arithWith("maxsi", count, 0), most);
    if (const auto known = Facts(function_, {}).constantOf(count)) return constant(*known, "i32");
    if (function_.typeOf(count).element == "i32") return count;
    return op("arith.index_cast", {count}, {{Type::Kind::Scalar, "i32"}}).front();
  }

  /// The same bits, as a register or mask of `type`.
  Value as(Value value, const Type& type) {
    if (!type.isData() || function_.typeOf(value) == type) return value;
    const char* name = type.kind == Type::Kind::Mask ? "pto.pbitcast" : "pto.vbitcast";
    const Op* definer = function_.definer(value);
    if (definer != nullptr && definer->name == name) return as(definer->operands.front(), type);
    return op(name, {value}, {type}).front();
  }

  Value allLanes(const Type& mask) {
    return op("pto.pset_" + mask.element, {}, {mask}, {{"pattern", "PAT_ALL"}}).front();
  }

  /// Inserts the instructions of `rule`, and returns its results. The caller answers for its conditions.
  std::vector<Value> emit(const Rule& rule, const Instance& instance, std::vector<Argument> values) {
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i].value = as(values[i].value, Type::of(rule.parameters[i], instance));
    for (const Step* step : rule.recipe.steps) {
      std::vector<Value> operands;
      for (int i = 0; i < static_cast<int>(step->inputs.size); ++i) {
        const Argument& input = values[step->inputs[i]];
        operands.push_back(i == step->pointer ? input.value : wholeOf(input));
        if (i == step->pointer) operands.push_back(offsetOf(input, step->offset));
      }
      for (const Value result : emitStep(*step, instance, std::move(operands))) values.push_back({result});
    }
    std::vector<Value> results;
    for (const int number : rule.recipe.results) results.push_back(wholeOf(values[number]));
    return results;
  }

 private:
  std::vector<Value> emitStep(const Step& step, const Instance& instance, std::vector<Value> operands) {
    std::vector<Type> types;
    for (const std::string_view output : step.outputs) types.push_back(Type::of(output, instance));
    if (step.op == "pto.vbitcast") return {as(operands.front(), types.front())};
    if (ir::isA(step.op, ir::Dialect::Arith) && operands.size() == 2 && step.attributes.size == 0)
      return {arith(ir::mnemonicOf(step.op), operands[0], operands[1])};
    return op(std::string(step.op), std::move(operands), types, attributesOf(step, instance));
  }

  Value offsetOf(const Argument& pointer, std::int64_t elements) {
    const Value shift = constant(pointer.shift + elements);
    return pointer.offset == kNoValue ? shift : arith("addi", pointer.offset, shift);
  }

  Value wholeOf(const Argument& argument) {
    if (argument.offset == kNoValue && argument.shift == 0) return argument.value;
    return op("pto.addptr", {argument.value, offsetOf(argument, 0)}, {function_.typeOf(argument.value)})
        .front();
  }

  /// A register or a mask may not leave its vector scope, and nothing may enter an op that is not known.
  const Op* findTwin(const Op& op, Block* block, const Op* before) const {
    const Type& type = function_.typeOf(op.results.front());
    while (true) {
      const auto end = block->find(before);
      const auto twin = std::find_if(block->ops.begin(), end, [&](const Op* other) {
        return other->operands == op.operands && other->name == op.name &&
               other->attributes == op.attributes && other->results.size() == op.results.size() &&
               function_.typeOf(other->results.front()) == type;
      });
      if (twin != end) return *twin;
      before = block->parent;
      if (before == nullptr) return nullptr;
      if (!before->is(ir::Dialect::Scf) && (before->name != "pto.vecscope" || type.isData())) return nullptr;
      block = before->block;
    }
  }

  Function& function_;
  Block& block_;
  const Op* before_;
};

}  // namespace lanesmith::table

#include <algorithm>

#include <fmt/format.h>

#include "front/mlir/ascendnpu/logical.h"
#include "front/mlir/attributes.h"
#include "ir/op_kind.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Type;

ir::ValueId constant(Lowering& op) {
  const Type type = op.resultType();
  op.attribute("value");
  const ir::Op read{.attributes = readAttributes(op.source(), op.statement(), type)};
  const ir::AttributeValue* value = read.find("value");
  if (type.lanes == 0 || value == nullptr || !std::holds_alternative<std::vector<int64_t>>(*value))
    op.fail("it needs a value");
  const auto& lanes = std::get<std::vector<int64_t>>(*value);
  if (type.is(Type::Kind::LogicalMask)) {
    if (std::ranges::is_sorted(lanes, std::greater()))
      return prefixMask(op, {std::ranges::count(lanes, 1)}, type.lanes);
    return op.builder().value("pto.vmi.constant_mask", {}, type, {{"value", lanes}});
  }
  if (std::ranges::count(lanes, lanes.front()) == type.lanes) return splat(op, type, lanes.front());
  return op.builder().value("pto.vmi.constant", {}, type, {{"value", lanes}});
}

/// A mask of several dimensions is a prefix if at most one of them is cut short, after only dimensions of 1.
ir::ValueId boundedMask(const Lowering& op, const std::vector<Index>& bounds) {
  const Shaped shape = op.resultShape();
  const Type type = op.resultType();
  if (bounds.size() != shape.sizes.size() || !type.is(Type::Kind::LogicalMask))
    op.fail("it takes one bound for each dimension of a mask");
  Index count{1};
  bool isLeading = true;
  for (size_t i = 0; i < bounds.size(); ++i) {
    const int64_t size = shape.sizes[i].value_or(1);
    if (!isLeading && bounds[i].constant < size)
      op.fail("it is supported only where the active lanes are a prefix");
    // With nothing to multiply it by, the mask does its own clamping.
    const bool isOnly = count.constant == 1 && size == type.lanes;
    count = op.arith("muli", count, isOnly ? bounds[i] : op.clamped(bounds[i], size));
    isLeading = isLeading && size == 1;
  }
  return prefixMask(op, count, type.lanes);
}

ir::ValueId mask(Lowering& op) {
  std::vector<Index> bounds;
  for (const ir::ValueId bound : op.operands()) bounds.push_back(op.index(bound));
  for (const int64_t bound : op.integers("mask_dim_sizes")) bounds.push_back({bound});
  return boundedMask(op, bounds);
}

ir::ValueId extract(Lowering& op) {
  const Type vector = op.typeOf(op.operand(0));
  if (!vector.is(Type::Kind::LogicalVector) || vector.lanes != 1)
    op.fail("it is supported only on a vector of one lane");
  op.attribute("static_position");
  const bool givesVector = !op.statement().resultTypes.empty() && ir::isVector(op.resultType());
  return givesVector ? op.operand(0) : scalarFrom(op, op.operand(0));
}

ir::ValueId compare(Lowering& op) {
  op.requireOperands(2);
  op.attribute("predicate");
  const ir::Op read{.attributes = readAttributes(op.source(), op.statement(), {})};
  const std::string_view predicate = read.text("predicate");
  const int lanes = op.typeOf(op.operand(0)).lanes;
  Values operands = op.operands();
  std::string mode(predicate);
  if (op.name() == "arith.cmpf") {
    mode = op.ourName("cmpf", predicate);
  } else if (predicate.size() == 3) {
    mode = predicate.substr(1);
    for (ir::ValueId& operand : operands)
      operand = op.viewedAs(operand, predicate[0] == 'u' ? Signedness::Unsigned : Signedness::Signed);
  }
  operands.push_back(prefixMask(op, {lanes}, lanes));
  return op.builder().value("pto.vmi.vcmp", operands, logicalMask(lanes), {{"cmp", mode}});
}

ir::ValueId select(const Lowering& op) {
  op.requireOperands(3);
  const Type type = op.resultType();
  const ir::ValueId choice = broadcast(op, op.operand(0), logicalMask(type.lanes));
  ir::Builder& builder = op.builder();
  if (!type.is(Type::Kind::LogicalMask))
    return builder.value("pto.vmi.vsel", {choice, op.operand(1), op.operand(2)}, type);
  const ir::ValueId chosen = builder.value("pto.vmi.vand", {choice, op.operand(1)}, type);
  const ir::ValueId other =
      builder.value("pto.vmi.vand", {builder.value("pto.vmi.vnot", {choice}, type), op.operand(2)}, type);
  return builder.value("pto.vmi.vor", {chosen, other}, type);
}

ir::ValueId byRow(const Lowering& op) {
  const ir::ascendnpu::Row* row = ir::ascendnpu::rowOf(op.name());
  if (row == nullptr) op.fail("it is not supported on vectors");
  if (row->order.empty())
    op.requireOperands(ir::isA(op.name(), ir::Dialect::Math) || op.name() == "arith.negf" ? 1 : 2);
  return applyRow(op, *row, reordered(op, *row), op.resultType());
}

}  // namespace

ir::ValueId prefixMask(const Lowering& op, const Index& count, int lanes) {
  const ir::ValueId made = op.builder().value("pto.vmi.create_mask", {op.value(count)}, logicalMask(lanes));
  op.facts().activeLanes[made] = count;
  return made;
}

ir::ValueId splat(const Lowering& op, const Type& vector, int64_t bits) {
  return op.builder().value("pto.vmi.vbrc", {op.builder().constant(vector.element, bits)}, vector);
}

ir::ValueId broadcast(const Lowering& op, ir::ValueId source, const Type& type) {
  if (const auto found = op.facts().extractedFrom.find(source); found != op.facts().extractedFrom.end())
    source = found->second;
  const Type from = op.typeOf(source);
  if (from == type) return source;
  if (from == Type::scalar(ir::Element::I1) && type.is(Type::Kind::LogicalMask)) {
    const Type index = Type::scalar(ir::Element::Index);
    const ir::ValueId count =
        op.builder().value("arith.select", {source, op.value({type.lanes}), op.value({0})}, index);
    return prefixMask(op, op.index(count), type.lanes);
  }
  if (from.lanes > 1) op.fail("it is supported only from one element");
  return op.builder().value("pto.vmi.vbrc", {source}, type);
}

ir::ValueId scalarFrom(const Lowering& op, ir::ValueId vector) {
  const ir::ValueId element = op.builder().function().addValue(Type::scalar(op.typeOf(vector).element));
  op.facts().extractedFrom[element] = vector;
  return element;
}

ir::ValueId applyRow(const Lowering& op, const ir::ascendnpu::Row& row, Values operands, const Type& type) {
  for (ir::ValueId& operand : operands) {
    if (op.typeOf(operand) != type) op.fail("type mismatch: its operands must have the type of its result");
    operand = op.viewedAs(operand, row.signedness);
  }
  return op.bitcast(op.builder().value(row.ours, operands, withSignedness(type, row.signedness)), type);
}

Values lowerElementwise(Lowering& op) {
  const std::string_view name = op.name();
  if (name == "arith.constant") return {constant(op)};
  if (ir::isA(name, ir::OpKind::PrefixMask)) return {mask(op)};
  if (ir::isA(name, ir::OpKind::Broadcast)) return {broadcast(op, op.operand(0), op.resultType())};
  if (ir::isA(name, ir::OpKind::Extract)) return {extract(op)};
  if (ir::isA(name, ir::OpKind::ScalarComparison)) return {compare(op)};
  return {name == "arith.select" ? select(op) : byRow(op)};
}

}  // namespace lanesmith::front::mlir::ascendnpu

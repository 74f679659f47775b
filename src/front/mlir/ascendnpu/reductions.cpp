#include <algorithm>

#include "front/mlir/ascendnpu/logical.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Type;

/// The row of the op that joins two elements.
const ir::ascendnpu::Row& combinerOf(Lowering& op, ir::Element element) {
  const std::string kind = op.word("kind");
  return *ir::ascendnpu::rowOf(
      op.ourName(ir::isInteger(element) ? "integer_combiner" : "float_combiner", kind));
}

int keptLanes(Lowering& op) {
  if (op.name() == "vector.reduction") return 1;
  const std::vector<int64_t> reduced = op.integers("reduction_dims");
  const Shaped vector = op.shaped(op.statement().operands.front().type);
  int64_t lanes = 1;
  for (size_t i = 0; i < vector.sizes.size(); ++i) {
    if (std::ranges::count(reduced, static_cast<int64_t>(i)) == 0) lanes *= vector.sizes[i].value_or(1);
  }
  return static_cast<int>(lanes);
}

/// The active lanes, joined into a vector of one.
ir::ValueId overLanes(const Lowering& op, const ir::ascendnpu::Row& row, std::optional<ir::ValueId> mask) {
  const ir::ValueId source = op.viewedAs(op.operand(0), row.signedness);
  Type type = op.typeOf(source);
  const Values operands{source, mask ? *mask : prefixMask(op, {type.lanes}, type.lanes)};
  std::vector<ir::Attribute> attributes;
  if (row.theirs == "arith.addf") attributes.push_back({"reassoc", int64_t{1}});
  type.lanes = 1;
  const ir::ValueId joined =
      op.builder().value(op.ourName("over_lanes", row.ours), operands, type, attributes);
  type.element = op.typeOf(op.operand(0)).element;
  return op.bitcast(joined, type);
}

}  // namespace

Values lowerReduction(Lowering& op) {
  const Type type = op.typeOf(op.operand(0));
  if (!type.is(Type::Kind::LogicalVector)) op.fail("it is supported only on a vector of numbers");
  const ir::ascendnpu::Row& row = combinerOf(op, type.element);
  Values rest(op.operands().begin() + 1, op.operands().end());
  std::optional<ir::ValueId> mask;
  if (!rest.empty() && ir::isMask(op.typeOf(rest.back()))) {
    mask = rest.back();
    rest.pop_back();
  }
  if (rest.size() > 1) op.fail("it takes one accumulator");
  // A Triton compile then leaves the accumulator out, and never initialises its buffer.
  const bool ignoresAccumulator = op.attribute("withoutInitMergeOp").has_value();

  const Type result{Type::Kind::LogicalVector, type.element, keptLanes(op)};
  if (op.resultType().element != type.element || std::max(op.resultType().lanes, 1) != result.lanes)
    op.fail("its result type does not describe what it leaves");
  const bool isLaneWise = result.lanes == type.lanes;
  if (!isLaneWise && result.lanes != 1)
    op.fail("it is supported only on one row, or across dimensions of size 1");
  if (ignoresAccumulator && (!isLaneWise || type.lanes == 1)) rest.clear();
  ir::ValueId total = isLaneWise && !rest.empty() ? op.operand(0) : overLanes(op, row, mask);
  if (!rest.empty()) {
    const ir::ValueId accumulator = broadcast(op, rest.front(), result);
    total = applyRow(op, row, {accumulator, total}, result);
    if (isLaneWise && mask) total = op.builder().value("pto.vmi.vsel", {*mask, total, accumulator}, result);
  }
  return {ir::isScalar(op.resultType()) ? scalarFrom(op, total) : total};
}

}  // namespace lanesmith::front::mlir::ascendnpu

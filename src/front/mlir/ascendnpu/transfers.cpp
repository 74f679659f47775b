#include <algorithm>

#include "front/mlir/ascendnpu/affine.h"
#include "front/mlir/ascendnpu/logical.h"
#include "front/mlir/ascendnpu/views.h"
#include "ir/op_kind.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Type;
using Mask = std::optional<ir::ValueId>;

/// Whether the transfer repeats one element. Otherwise it must follow the memref's last dimensions.
bool repeatsOneElement(Lowering& op, const Shaped& vector) {
  const auto written = op.attribute("permutation_map");
  if (!written) return false;
  const MapResults map = parsePermutation(op.source(), *written);
  if (map.results.size() != vector.sizes.size()) op.fail("its permutation_map does not match its vector");
  bool repeats = true;
  bool follows = true;
  for (size_t back = 1; back <= map.results.size(); ++back) {
    if (vector.sizes[vector.sizes.size() - back] == 1) continue;
    const std::string_view result = map.results[map.results.size() - back];
    repeats = repeats && result == "0";
    follows =
        follows && back <= map.dimensions.size() && result == map.dimensions[map.dimensions.size() - back];
  }
  if (!repeats && !follows) op.fail("a permutation_map that transposes, or repeats rows, is not supported");
  return !follows;
}

/// `mask`, less the lanes past the end of the memref where the transfer does not promise to stay inside it.
Mask withinBounds(Lowering& op, const Access& access, const Shaped& vector, int lanes, Mask mask) {
  const bool isMasked = mask.has_value();
  const std::vector<int64_t> promised = op.integers("in_bounds");
  for (size_t back = 1; back <= std::min(vector.sizes.size(), access.indices.size()); ++back) {
    const size_t dimension = vector.sizes.size() - back;
    if (dimension < promised.size() && promised[dimension] != 0) continue;
    const size_t own = access.indices.size() - back;
    const Index& size = access.view.sizes[own];
    // A kernel that is given its length some other way counts on its caller for buffers that are long enough.
    if (isCallers(op, size) && (isMasked || !op.facts().asksForSizes)) continue;
    Index left = op.arith("subi", size, access.indices[own]);
    if (left.constant >= vector.sizes[dimension]) continue;
    if (vector.sizes[dimension] == 1) {
      left = op.arith("muli", op.clamped(left, 1), {lanes});
    } else if (vector.sizes[dimension] != lanes) {
      op.fail("a transfer of several rows must be marked in_bounds");
    }
    const ir::ValueId inside = prefixMask(op, left, lanes);
    mask = mask ? op.builder().value("pto.vmi.vand", {*mask, inside}, logicalMask(lanes)) : inside;
  }
  return mask;
}

/// Nothing if every lane is active.
Mask unlessFull(const Lowering& op, Mask mask, int lanes) {
  if (!mask) return mask;
  if (op.typeOf(*mask) != logicalMask(lanes)) op.fail("its mask must have one bit for each lane");
  const auto found = op.facts().activeLanes.find(*mask);
  return found != op.facts().activeLanes.end() && found->second.constant >= lanes ? std::nullopt : mask;
}

Mask lastOperandIfAny(const Lowering& op, size_t position) {
  if (op.operands().size() <= position) return std::nullopt;
  op.requireOperands(position + 1);
  return op.operand(position);
}

ir::ValueId read(Lowering& op) {
  const Access access = accessAt(op, 0);
  const Type type = op.resultType();
  const Shaped vector = op.resultShape();
  const Values address{access.view.base, op.value(access.offset)};
  Mask mask;
  ir::ValueId passthru = 0;
  if (op.name() == "vector.transfer_read") {
    mask = lastOperandIfAny(op, access.nextOperand + 1);
    if (repeatsOneElement(op, vector)) {
      op.attribute("in_bounds");
      if (mask) op.fail("a masked transfer that repeats an element is not supported");
      return op.builder().value("pto.vmi.vload", address, type, {{"dist_mode", "brc"}});
    }
    mask = withinBounds(op, access, vector, type.lanes, unlessFull(op, mask, type.lanes));
    passthru = op.builder().value("pto.vmi.vbrc", {op.operand(access.nextOperand)}, type);
  } else if (op.name() == "vector.maskedload") {
    op.requireOperands(access.nextOperand + 2);
    mask = unlessFull(op, op.operand(access.nextOperand), type.lanes);
    passthru = op.operands().back();
  } else {
    op.requireOperands(access.nextOperand);
  }
  requireConsecutive(op, access.view, vector.sizes);
  if (!mask) return op.builder().value("pto.vmi.vload", address, type);
  return op.builder().value("pto.vmi.masked_load", {address[0], address[1], *mask, passthru}, type);
}

void write(Lowering& op) {
  const bool valueIsLast = op.name() == "vector.maskedstore";
  const Access access = accessAt(op, valueIsLast ? 0 : 1);
  if (valueIsLast) op.requireOperands(access.nextOperand + 2);
  const size_t position = valueIsLast ? access.nextOperand + 1 : 0;
  const Shaped vector = op.shaped(op.statement().operands[position].type);
  const int lanes = op.typeOf(op.operand(position)).lanes;
  Mask mask = unlessFull(
      op, valueIsLast ? op.operand(access.nextOperand) : lastOperandIfAny(op, access.nextOperand), lanes);
  if (op.name() == "vector.transfer_write") {
    if (repeatsOneElement(op, vector)) op.fail("a write cannot repeat an element");
    mask = withinBounds(op, access, vector, lanes, mask);
  }
  requireConsecutive(op, access.view, vector.sizes);
  Values operands{op.operand(position), access.view.base, op.value(access.offset)};
  if (mask) operands.push_back(*mask);
  op.builder().op("pto.vmi.vstore", operands, {});
}

}  // namespace

Values lowerTransfer(Lowering& op) {
  if (ir::isA(op.name(), ir::OpKind::Read)) return {read(op)};
  write(op);
  return {};
}

}  // namespace lanesmith::front::mlir::ascendnpu

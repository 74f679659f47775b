#include <fmt/format.h>

#include "front/mlir/ascendnpu/instructions.h"
#include "front/mlir/ascendnpu/views.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Element;
using ir::Type;
using ir::ascendnpu::kUnaligned;

bool movesOneElement(std::string_view pattern) {
  return ir::ascendnpu::ourName("extent", pattern) == "element";
}

/// A plain access to a vector shorter than a register says where its lanes sit only once the layout analysis
/// has found them packed together.
void requireSettledLayout(Lowering& op, std::string_view pattern, std::string_view vectorType) {
  if (ir::ascendnpu::ourName("extent", pattern) != "register") return;
  const std::string noted = op.word("functionType");
  const Shaped vector = op.shaped(vectorType);

  const std::optional<int> bits = notedLaneBits(op);
  const bool hasGaps =
      bits ? bits != ir::bits(vector.element) : noted.starts_with("pk") || noted.starts_with("unpk");
  if (hasGaps || (isShort(vector) && !bits && noted.empty())) {
    refuseEarlyForm(op, fmt::format("it moves a {} with no dist assigned", op.source().resolve(vectorType)));
  }
}

Type registerOf(const Lowering& op, const Access& access) {
  const Element element = op.typeOf(access.view.base).element;
  if (element == Element::I1) op.fail("a memref of i1 is not supported");
  return Type::vreg(element);
}

ir::ValueId pointerTo(const Lowering& op, const Access& access) {
  return op.builder().value("pto.addptr", {access.view.base, op.value(access.offset)},
                            op.typeOf(access.view.base));
}

Values load(Lowering& op) {
  const Access access = accessAt(op, 0);
  op.requireOperands(access.nextOperand);
  const Type type = registerOf(op, access);
  const std::string pattern = op.word("pattern");
  if (op.resultType() != type) op.fail("its vector and its memref differ in element type");
  requireSettledLayout(op, pattern, op.statement().resultTypes.front());
  ir::Builder& builder = op.builder();
  const Values address{access.view.base, op.value(access.offset)};
  if (op.statement().resultTypes.size() == 2)
    return builder.op("pto.vldsx2", address, {type, type}, {{"dist", op.ourName("load2", pattern)}});
  const std::string dist = op.ourName("load", pattern);
  if (op.attribute(kUnaligned) && !movesOneElement(pattern)) {
    // The unaligned load has no dist. The compiler has put the moves that stand for it after this op.
    const ir::ValueId pointer = pointerTo(op, access);
    const Type align{Type::Kind::Align};
    return {builder.op("pto.vldus", {pointer, builder.value("pto.vldas", {pointer}, align)}, {type, align})
                .front()};
  }
  if (dist == "NORM") return builder.op("pto.vlds", address, {type});
  return builder.op("pto.vlds", address, {type}, {{"dist", dist}});
}

/// The unaligned store has no mask. The compiler gives it the count from which the mask was made.
void storeUnaligned(const Lowering& op, const Access& access, ir::ValueId mask, ir::ValueId value) {
  const auto active = op.facts().activeLanes.find(mask);
  if (active == op.facts().activeLanes.end())
    op.fail("the mask of an unaligned store must come from a pge or a plt");
  ir::Builder& builder = op.builder();
  const Type align{Type::Kind::Align};
  const Values operands{builder.value("pto.init_align", {}, align), op.narrowed(active->second, Element::I32),
                        value, pointerTo(op, access)};
  const Values state = builder.op("pto.vstus", operands, {align, op.typeOf(access.view.base)});
  builder.op("pto.vstas", {state[0], state[1], builder.constant(Element::I32, 0)}, {});
}

void store(Lowering& op) {
  const Access access = accessAt(op, 0);
  op.requireOperands(access.nextOperand + 2);
  const std::string pattern = op.word("pattern");
  const ir::ValueId mask = op.operand(access.nextOperand);
  const ir::ValueId value = op.bitcast(op.operands().back(), registerOf(op, access));
  requireSettledLayout(op, pattern, op.statement().operands.back().type);
  const std::string dist = op.ourName("store", pattern);
  if (op.attribute(kUnaligned) && !movesOneElement(pattern)) {
    if (op.typeOf(op.operands().back()).lanes != op.typeOf(value).lanes)
      op.fail("its vector and its memref differ in element type");
    return storeUnaligned(op, access, mask, value);
  }
  const Type laneMask = Type::mask(std::stoi(dist.substr(dist.rfind('B') + 1)) / 8);
  op.builder().op("pto.vsts", {value, access.view.base, op.value(access.offset), op.bitcast(mask, laneMask)},
                  {}, {{"dist", dist}});
}

void storeBlocks(Lowering& op) {
  const Access access = accessAt(op, 0);
  op.requireOperands(access.nextOperand + 3);
  const Type type = registerOf(op, access);
  const Index stride = op.index(op.operand(access.nextOperand));
  if (!stride.constant) op.fail("its stride must be a constant");
  const Values operands{op.bitcast(op.operands().back(), type), pointerTo(op, access),
                        op.narrowed({*stride.constant / (32 / ir::bytes(type.element))}, Element::I16),
                        op.builder().constant(Element::I16, 0),
                        op.bitcast(op.operand(access.nextOperand + 1), Type::mask(ir::bytes(type.element)))};
  op.builder().op("pto.vsstb", operands, {});
}

ir::ValueId gather(const Lowering& op) {
  const Access access = accessAt(op, 0);
  op.requireOperands(access.nextOperand + 2);
  const Type type = registerOf(op, access);
  const int bytes = ir::bytes(type.element);
  if (bytes != 2 && bytes != 4) op.fail("it is supported only on elements of 16 and 32 bits");
  const ir::ValueId offsets =
      op.bitcast(op.operand(access.nextOperand), Type::vreg(bytes == 2 ? Element::U16 : Element::U32));
  return op.builder().value(
      "pto.vgather2", {pointerTo(op, access), offsets, op.bitcast(op.operands().back(), Type::mask(bytes))},
      type);
}

void barrier(const Lowering& op) {
  const auto kind = op.facts().constants.find(op.operand(0));
  if (kind == op.facts().constants.end()) op.fail("its kind must be a constant");
  op.builder().op("pto.mem_bar", {}, {}, {{"kind", op.ourName("barrier", std::to_string(kind->second))}});
}

}  // namespace

Values lowerAccess(Lowering& op) {
  if (op.name() == "ave.hir.vload") return load(op);
  if (op.name() == "ave.hir.vgather") return {gather(op)};
  if (op.name() == "ave.hir.masked_store") store(op);
  if (op.name() == "ave.hir.store_with_stride") storeBlocks(op);
  if (op.name() == "ave.hir.membar") barrier(op);
  return {};
}

}  // namespace lanesmith::front::mlir::ascendnpu

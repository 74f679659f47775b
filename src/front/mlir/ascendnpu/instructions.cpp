#include "front/mlir/ascendnpu/instructions.h"

#include <algorithm>

#include <fmt/format.h>

#include "front/mlir/ascendnpu/conversions.h"
#include "ir/op_kind.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Attribute;
using ir::Element;
using ir::Type;

bool isUnsignedMode(std::string_view mode) { return ir::ascendnpu::ourName("sign", mode) == "unsigned"; }

/// Emits a VPTO op whose masks govern lanes of `laneBytes`, and gives its results the types that are written.
Values emit(const Lowering& op, std::string name, Values operands, const std::vector<Type>& results,
            int laneBytes, std::vector<Attribute> attributes = {}) {
  for (ir::ValueId& operand : operands) {
    if (op.typeOf(operand).is(Type::Kind::Mask)) operand = op.bitcast(operand, Type::mask(laneBytes));
  }
  std::vector<Type> types = results;
  std::ranges::replace_if(
      types, [](const Type& type) { return type.is(Type::Kind::Mask); }, Type::mask(laneBytes));
  Values made = op.builder().op(std::move(name), std::move(operands), types, std::move(attributes));
  for (size_t i = 0; i < made.size(); ++i) made[i] = op.bitcast(made[i], op.resultType(i));
  return made;
}

Values conversion(Lowering& op) {
  op.requireOperands(2);
  const Element from = op.typeOf(op.operand(0)).element;
  const Element to = op.resultType().element;
  const bool fromFloat = ir::isA(op.name(), ir::OpKind::FromFloat);
  const bool toFloat = ir::isA(op.name(), ir::OpKind::ToFloat);
  if (ir::isInteger(from) == fromFloat || ir::isInteger(to) == toFloat)
    op.fail("it cannot convert between these types");
  const Signedness sign =
      ir::isA(op.name(), ir::OpKind::Unsigned) ? Signedness::Unsigned : Signedness::Signed;
  const Signs signs = op.name() == "ave.hir.vtrunci"
                          ? narrowingSigns(op, op.word("uni", "si2si"), ir::bits(to))
                          : Signs{sign, sign};
  const int ratio = std::max(ir::bytes(from), ir::bytes(to)) / std::min(ir::bytes(from), ir::bytes(to));

  // The lowering drops an attribute that the instruction has no field for.
  const std::string part = op.word("part");
  const std::string quarter = op.word("pp");
  const std::string rounding = op.word("rnd");
  const bool saturates = op.flag("sat");
  const bool widens = ir::bits(to) > ir::bits(from);
  std::vector<Attribute> attributes;
  if (ratio == 4 && !fromFloat && !toFloat) {
    attributes.push_back({"part", op.ourName("pp", quarter)});
  } else if (ratio > 1) {
    attributes.push_back({"part", op.ourName(ratio == 4 ? "part4" : "part2", part)});
  }
  if ((fromFloat || toFloat) && !(widens && toFloat))
    attributes.push_back({"rnd", op.ourName("rounding", rounding)});
  if (fromFloat && !toFloat ? !(from == Element::F16 && widens) : !widens && fromFloat == toFloat) {
    attributes.push_back({"sat", saturates ? "SAT" : "NOSAT"});
  }
  return emit(op, "pto.vcvt", {op.viewedAs(op.operand(0), signs.from), op.operand(1)},
              {withSignedness(op.resultType(), signs.to)}, ir::bytes(from), attributes);
}

Values reduction(Lowering& op) {
  op.requireOperands(2);
  const std::string kind = op.word("kind");
  const ir::ValueId source =
      op.viewedAs(op.operand(0), isUnsignedMode(kind) ? Signedness::Unsigned : Signedness::AsTyped);
  const Type type = op.typeOf(source);
  // The compiler widens or repacks around the instruction for these.
  if (ir::isInteger(type.element) && ir::bits(type.element) < (kind == "add" ? 32 : 16))
    op.fail("it is not supported on integers this narrow");
  return emit(op, op.ourName("reduction", kind), {source, op.operand(1)}, {type}, ir::bytes(type.element));
}

/// The last operand of a shift says whether it is signed. Its count is signed either way.
Values shift(const Lowering& op, const ir::ascendnpu::Row& row) {
  op.requireOperands(4);
  const auto isSigned = op.facts().constants.find(op.operand(3));
  if (isSigned == op.facts().constants.end()) op.fail("its sign must be a constant");
  const ir::ValueId source =
      op.viewedAs(op.operand(0), isSigned->second != 0 ? Signedness::Signed : Signedness::Unsigned);
  ir::ValueId count = op.viewedAs(op.operand(1), Signedness::Signed);
  if (const Type type = op.typeOf(count); type.is(Type::Kind::Scalar) && type.element != Element::I16) {
    count = op.builder().value(ir::bits(type.element) > 16 ? "arith.trunci" : "arith.extsi", {count},
                               Type::scalar(Element::I16));
  }
  return emit(op, row.ours, {source, count, op.operand(2)}, {op.typeOf(source)},
              ir::bytes(op.typeOf(source).element));
}

/// `vpack` and `vunpack` are written with one type, though they halve or double the lanes.
Values resize(Lowering& op, const ir::ascendnpu::Row& row) {
  op.requireOperands(1);
  const std::string half = op.word("part", "0");
  const int bytes = ir::bytes(op.typeOf(op.operand(0)).element);
  const bool packs = row.ours == "pto.vpack";
  if (bytes != 2 && bytes != (packs ? 4 : 1)) op.fail("it does not take lanes of this width");
  const auto unsignedOf = [](int width) {
    return Type::vreg(width == 1 ? Element::U8 : width == 2 ? Element::U16 : Element::U32);
  };
  const ir::ValueId source = op.bitcast(op.operand(0), unsignedOf(bytes));
  const std::string part = op.ourName("half", half);
  if (packs) return emit(op, row.ours, {source}, {unsignedOf(bytes / 2)}, bytes, {{"part", part}});
  return emit(op, row.ours, {source, op.value({half == "1" ? 1 : 0})}, {unsignedOf(bytes * 2)}, bytes);
}

Values byRow(Lowering& op, const ir::ascendnpu::Row& row) {
  Signedness signedness = op.word("cast") == "cast_unsigned" ? Signedness::Unsigned : row.signedness;
  std::vector<Attribute> attributes;
  if (!row.ourAttribute.empty()) {
    const std::string theirs = op.word(row.theirAttribute);
    attributes.push_back({row.ourAttribute, op.ourName(row.ourAttribute, theirs)});
    if (isUnsignedMode(theirs)) signedness = Signedness::Unsigned;
  }
  if (row.ours == "pto.vexpdif") {
    if (op.resultType().element != Element::F32) op.fail("it is supported only on f32");
    attributes.push_back({"part", "EVEN"});
  }
  // Their logic on predicates works on all 256 bits, whatever width it names.
  op.attribute("masked_type");
  int laneBytes = 0;
  const auto noteWidth = [&](const Type& type) {
    if (laneBytes == 0 && type.is(Type::Kind::Register)) laneBytes = ir::bytes(type.element);
  };
  Values operands = reordered(op, row);
  for (ir::ValueId& operand : operands) noteWidth(op.typeOf(operand = op.viewedAs(operand, signedness)));
  std::vector<Type> results;
  for (size_t i = 0; i < op.statement().resultTypes.size(); ++i)
    noteWidth(results.emplace_back(withSignedness(op.resultType(i), signedness)));
  return emit(op, row.ours, operands, results, std::max(laneBytes, 1), attributes);
}

/// These instructions would misplace elements that have gaps between them.
void requireNoGaps(Lowering& op) {
  const std::optional<int> bits = notedLaneBits(op);
  if (!ir::isA(op.name(), ir::OpKind::Positional)) return;
  // With one vector on both sides, it is the move that opens or closes the gaps for an unaligned access.
  if (bits && ir::isA(op.name(), ir::OpKind::Interleave) && op.operand(0) == op.operand(1)) return;
  const Statement& statement = op.statement();
  if (statement.resultTypes.empty() && statement.operands.empty()) op.fail("an operand is missing");
  const Shaped vector =
      statement.resultTypes.empty() ? op.shaped(statement.operands.back().type) : op.resultShape();
  if (bits ? bits != ir::bits(vector.element) : isShort(vector) && !op.facts().hasLayoutNotes) {
    refuseEarlyForm(op, "its elements may have gaps between them");
  }
}

}  // namespace

std::optional<int> notedLaneBits(Lowering& op) {
  const std::string noted = op.word("element_alignment_bit_width");
  return noted == "8" || noted == "16" || noted == "32" ? std::optional(std::stoi(noted)) : std::nullopt;
}

void refuseEarlyForm(const Lowering& op, std::string_view why) {
  op.fail(fmt::format(
      "{}, so the function's layout is still only implied. Dump it after the pass ave-normalize-ops, "
      "or before convert-vector-to-hivmave",
      why));
}

Values lowerInstruction(Lowering& op) {
  const std::string pending = op.word("functionType");
  if (pending.find("intlv") != std::string::npos)
    refuseEarlyForm(op, fmt::format("it still needs its {}", pending));
  requireNoGaps(op);
  if (op.name() == "ave.hir.vector.layout_cast") return {op.bitcast(op.operand(0), op.resultType())};
  if (ir::isA(op.name(), ir::OpKind::AvePredicate)) return lowerPredicate(op);
  if (ir::isA(op.name(), ir::OpKind::AveAccess)) return lowerAccess(op);
  if (op.name() == "ave.hir.reduction") return reduction(op);
  const ir::ascendnpu::Row* row = ir::ascendnpu::rowOf(op.name());
  if (row == nullptr) return conversion(op);
  if (ir::isA(op.name(), ir::OpKind::Shift)) return shift(op, *row);
  return ir::isA(op.name(), ir::OpKind::Packing) ? resize(op, *row) : byRow(op, *row);
}

}  // namespace lanesmith::front::mlir::ascendnpu

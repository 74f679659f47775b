#include "front/mlir/ascendnpu/conversions.h"

#include <algorithm>
#include <array>

#include "front/mlir/ascendnpu/logical.h"
#include "ir/op_kind.h"
#include "numeric/values.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Element;
using ir::Type;

bool isExact(Element from, Element to) { return ir::bits(to) > ir::bits(from) && !ir::isInteger(to); }

ir::ValueId fromMask(const Lowering& op, ir::ValueId mask, const Type& type, bool isUnsigned) {
  const auto one = ir::isInteger(type.element)
                       ? (isUnsigned ? 1 : -1)
                       : static_cast<int64_t>(numeric::fromDouble(type.element, isUnsigned ? 1 : -1));
  return op.builder().value("pto.vmi.vsel", {mask, splat(op, type, one), splat(op, type, 0)}, type);
}

ir::ValueId step(const Lowering& op, ir::ValueId source, const Type& type, const Modes& modes) {
  const Element from = op.typeOf(source).element;
  const Element to = type.element;
  const Signedness sign = modes.isUnsigned ? Signedness::Unsigned : Signedness::Signed;
  Signs signs{sign, sign};
  bool rounds = !isExact(from, to);
  std::optional<bool> saturates;
  if (!ir::isInteger(from) && rounds && !(from == Element::F16 && ir::bits(to) == 32)) {
    saturates = modes.saturate || (ir::isInteger(to) && !modes.isUnsigned && ir::bits(from) == ir::bits(to));
  }
  if (ir::isInteger(from) && ir::isInteger(to)) {
    rounds = false;
    if (ir::bits(to) < ir::bits(from)) {
      saturates = modes.saturate;
      signs = narrowingSigns(op, modes.saturate ? modes.unsignedMode : "ui2ui", ir::bits(to));
    }
  }
  std::vector<ir::Attribute> attributes;
  // From an integer, VMI rounds to nearest even unless told otherwise.
  if (rounds && !(ir::isInteger(from) && modes.rounding == "R"))
    attributes.push_back({"rounding", modes.rounding});
  if (saturates) attributes.push_back({"saturate", *saturates ? "SAT" : "NOSAT"});
  const ir::ValueId converted = op.builder().value("pto.vmi.vcvt", {op.viewedAs(source, signs.from)},
                                                   withSignedness(type, signs.to), attributes);
  return op.bitcast(converted, type);
}

}  // namespace

Modes readModes(Lowering& op) {
  const std::string_view dialect = ir::spelling(ir::dialectOf(op.name()));
  const std::string mode = op.word("hivm.unsigned_mode", op.word("hfusion.unsigned_mode", "si2si"));
  return {op.ourName("rounding", op.word("round_mode", op.ourName("default", dialect))),
          op.flag("enable_saturate"), op.word("unsigned_mode", mode)};
}

ir::ValueId convert(const Lowering& op, ir::ValueId source, const Type& type, Modes modes) {
  const Type from = op.typeOf(source);
  if (from.is(Type::Kind::LogicalMask)) return fromMask(op, source, type, modes.isUnsigned);
  if (!from.is(Type::Kind::LogicalVector) || !type.is(Type::Kind::LogicalVector) ||
      from.element == type.element) {
    op.fail("it is supported only between vectors of two types of number");
  }
  const bool toFloat = ir::isInteger(from.element) && !ir::isInteger(type.element);
  if (toFloat && ir::bits(type.element) > ir::bits(from.element) &&
      (modes.isUnsigned || ir::bits(type.element) == 4 * ir::bits(from.element))) {
    // Exact by any route, and VMI has this one.
    Type wider = type;
    wider.element = ir::bits(type.element) == 16 ? Element::I16 : Element::I32;
    source = step(op, source, wider, modes);
    modes = {.rounding = "R"};
  }
  return step(op, source, type, modes);
}

Signs narrowingSigns(const Lowering& op, std::string_view mode, int toBits) {
  if (mode != "si2si" && mode != "si2ui" && mode != "ui2si" && mode != "ui2ui")
    op.fail("unknown unsigned mode " + quote(mode));
  const auto sign = [](bool isUnsigned) { return isUnsigned ? Signedness::Unsigned : Signedness::Signed; };
  if (toBits == 8) return {sign(mode == "ui2ui"), Signedness::Unsigned};
  return {sign(mode.starts_with("ui")), sign(mode.ends_with("ui"))};
}

Values lowerConversion(Lowering& op) {
  op.requireOperands(1);
  const Element from = op.typeOf(op.operand(0)).element;
  const Element to = op.resultType().element;
  const bool fromFloat = ir::isA(op.name(), ir::OpKind::FromFloat);
  const bool toFloat = ir::isA(op.name(), ir::OpKind::ToFloat);
  const bool wrongWidth = (ir::isA(op.name(), ir::OpKind::Widening) && ir::bits(to) <= ir::bits(from)) ||
                          (ir::isA(op.name(), ir::OpKind::Narrowing) && ir::bits(to) >= ir::bits(from));
  if (ir::isInteger(from) == fromFloat || ir::isInteger(to) == toFloat || wrongWidth)
    op.fail("it cannot convert between these types");
  Modes modes = readModes(op);
  modes.isUnsigned = ir::isA(op.name(), ir::OpKind::Unsigned);
  return {convert(op, op.operand(0), op.resultType(), modes)};
}

}  // namespace lanesmith::front::mlir::ascendnpu

#include <algorithm>
#include <array>

#include "front/mlir/ascendnpu/logical.h"
#include "front/mlir/ascendnpu/narrowing.h"
#include "front/mlir/ascendnpu/views.h"
#include "numeric/values.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Element;
using ir::Type;

/// What the attributes of a cast ask for.
struct Modes {
  std::string rounding;
  bool saturate = false;
  std::string unsignedMode;
  bool isUnsigned = false;
};

Modes readModes(Lowering& op) {
  const std::string_view dialect = op.name().substr(0, op.name().find('.'));
  const std::string mode = op.word("hivm.unsigned_mode", op.word("hfusion.unsigned_mode", "si2si"));
  return {op.ourName("rounding", op.word("round_mode", op.ourName("default", dialect))),
          op.flag("enable_saturate"), op.word("unsigned_mode", mode)};
}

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

/// The number of elements in a view, which must be consecutive.
Index elementCount(const Lowering& op, const View& view) {
  Index count{1};
  std::vector<Extent> sizes;
  for (const Index& size : view.sizes) {
    sizes.push_back(size.constant);
    count = op.arith("muli", count, size);
  }
  requireConsecutive(op, view, sizes);
  return count;
}

Modes readBufferModes(Lowering& op, Element from, Element to) {
  Modes modes = readModes(op);
  const std::string function = op.word("cast", "cast_signed");
  if (function != "cast_signed" && function != "cast_unsigned")
    op.fail("unsupported cast " + quote(function));
  modes.isUnsigned = function == "cast_unsigned";
  if (!op.integers("transpose").empty() || !op.integers("broadcast").empty())
    op.fail("only an elementwise cast is supported");
  // The compiler's normalization turns these into several casts, so one vector conversion does not stand for
  // them.
  const bool wraps = op.word("enable_overflow", "1") == "1" && from == Element::F32 && ir::bits(to) < 32;
  const bool toSignedByte =
      ir::isInteger(from) && ir::bits(to) == 8 && modes.saturate && modes.unsignedMode.ends_with("si");
  if (ir::isInteger(to) && (wraps || toSignedByte)) {
    op.fail("the compiler rewrites this cast into several; dump the function once it is vectorized");
  }
  return modes;
}

}  // namespace

bool isConversion(std::string_view name) {
  constexpr std::array<std::string_view, 9> kNames{"arith.extf",   "arith.truncf", "arith.extsi",
                                                   "arith.extui",  "arith.trunci", "arith.sitofp",
                                                   "arith.uitofp", "arith.fptosi", "arith.fptoui"};
  return std::ranges::count(kNames, name) != 0;
}

Values lowerConversion(Lowering& op) {
  op.requireOperands(1);
  const Element from = op.typeOf(op.operand(0)).element;
  const Element to = op.resultType().element;
  const std::string_view kind = op.name().substr(op.name().find('.') + 1);
  const bool fromFloat = kind.starts_with("fp") || kind.ends_with('f');
  const bool toFloat = kind.ends_with("fp") || kind.ends_with('f');
  const bool wrongWidth = (kind.starts_with("ext") && ir::bits(to) <= ir::bits(from)) ||
                          (kind.starts_with("trunc") && ir::bits(to) >= ir::bits(from));
  if (ir::isInteger(from) == fromFloat || ir::isInteger(to) == toFloat || wrongWidth)
    op.fail("it cannot convert between these types");
  Modes modes = readModes(op);
  modes.isUnsigned = kind.find("ui") != std::string_view::npos;
  return {convert(op, op.operand(0), op.resultType(), modes)};
}

Values lowerBufferCast(Lowering& op) {
  const View from = viewOf(op, 0);
  const View to = viewOf(op, 1);
  const Element source = op.typeOf(from.base).element;
  const Element result = op.typeOf(to.base).element;
  const Modes modes = readBufferModes(op, source, result);
  const auto sameSize = [](const Index& a, const Index& b) {
    return !a.constant || !b.constant || a.constant == b.constant;
  };
  if (!std::ranges::equal(from.sizes, to.sizes, sameSize)) op.fail("its two buffers differ in shape");
  elementCount(op, from);
  const Index count = elementCount(op, to);
  const int lanes = ir::kRegisterBytes / std::max(ir::bytes(source), ir::bytes(result));
  const Type loaded{Type::Kind::LogicalVector, source, lanes};
  const auto body = [&](ir::Builder& builder, ir::ValueId counter, auto /*carried*/) {
    const Lowering inner = op.into(builder);
    const Index done = inner.index(counter);
    Values mask;
    if (!count.constant || *count.constant % lanes != 0)
      mask = {prefixMask(inner, inner.arith("subi", count, done), lanes)};
    Values load{from.base, inner.value(inner.arith("addi", from.offset, done))};
    if (!mask.empty()) load.insert(load.end(), {mask.front(), splat(inner, loaded, 0)});
    const ir::ValueId value =
        builder.value(mask.empty() ? "pto.vmi.vload" : "pto.vmi.masked_load", load, loaded);
    Values store{convert(inner, value, {Type::Kind::LogicalVector, result, lanes}, modes), to.base,
                 inner.value(inner.arith("addi", to.offset, done))};
    store.insert(store.end(), mask.begin(), mask.end());
    builder.op("pto.vmi.vstore", store, {});
    return Values{};
  };
  const Values bounds{op.value({0}), op.value(count), op.value({lanes})};
  op.builder().vectorScope(
      [&](ir::Builder& scope) { scope.loop(bounds[0], bounds[1], bounds[2], {}, body); });
  return {};
}

}  // namespace lanesmith::front::mlir::ascendnpu

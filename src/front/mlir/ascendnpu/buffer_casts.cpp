#include <algorithm>

#include "front/mlir/ascendnpu/conversions.h"
#include "front/mlir/ascendnpu/logical.h"
#include "front/mlir/ascendnpu/views.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Element;
using ir::Type;

/// The number of elements in a view, which must be consecutive.
Index elementCount(const Lowering& op, const View& view) {
  std::vector<Extent> sizes;
  for (const Index& size : view.sizes) sizes.push_back(size.constant);
  requireConsecutive(op, view, sizes);
  return product(op, view.sizes);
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

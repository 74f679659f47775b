#include "emit/cce/expand.h"

#include <utility>

#include <fmt/format.h>

#include "ir/builder.h"
#include "ir/integers.h"
#include "ir/op_kind.h"
#include "ir/syntax.h"

namespace lanesmith::emit::cce {
namespace {

using ir::Element;
using ir::ValueId;
using Values = std::vector<ValueId>;

/// The operands of `op`, as `operandSegmentSizes` groups them.
std::vector<Values> segmentsOf(const ir::Op& op) {
  std::vector<Values> segments;
  auto next = op.operands.begin();
  for (const int64_t size : std::get<std::vector<int64_t>>(*op.find(ir::kSegmentSizes))) {
    segments.emplace_back(next, next + size);
    next += size;
  }
  return segments;
}

/// `loops` holds the counts, the source strides and the destination strides of the transfer's outer loops.
bool transfer(ir::Builder& builder, std::string_view way, std::span<const Values> loops, std::string name,
              Values operands) {
  constexpr size_t kConfiguredLoops = 2;
  const Values& counts = loops[0];
  if (counts.size() > kConfiguredLoops) return false;
  const ValueId one = builder.constant(Element::I64, 1);
  const std::string setSize = fmt::format("pto.set_loop_size_{}", way);
  for (size_t i = 0; i < counts.size(); ++i) {
    builder.op(fmt::format("pto.set_loop{}_stride_{}", i + 1, way), {loops[1][i], loops[2][i]}, {});
  }
  if (!counts.empty()) builder.op(setSize, {counts.size() > 1 ? counts[1] : one, counts[0]}, {});
  builder.op(std::move(name), std::move(operands), {});
  if (!counts.empty()) builder.op(setSize, {one, one}, {});
  return true;
}

/// Returns whether it appended a replacement for `op`. It may also change `op` itself.
bool expand(ir::Builder& builder, ir::Op& op) {
  const auto zero = [&] { return builder.constant(Element::I64, 0); };
  const auto orZero = [&](const Values& given) { return given.empty() ? zero() : given[0]; };
  const Values& in = op.operands;
  if (op.name == "pto.mte_gm_ub") {
    const std::vector<Values> segments = segmentsOf(op);
    const Values& pad = segments[10];
    if (!pad.empty()) {
      const int width = ir::bits(builder.function().typeOf(pad[0]).element);
      const ir::Type bits = ir::Type::scalar(ir::integerOf(width, ir::Sign::Unsigned));
      builder.op("pto.set_mov_pad_val", {builder.value("arith.bitcast", pad, bits)}, {});
    }
    return transfer(builder, "outtoub", std::span(segments).subspan(7), "pto.copy_gm_to_ubuf",
                    {in[0], in[1], zero(), in[4], in[3], orZero(segments[11]), orZero(segments[12]),
                     builder.constant(Element::I1, pad.empty() ? 0 : 1), in[2], in[5], in[6]});
  }
  if (op.name == "pto.mte_ub_gm") {
    const std::vector<Values> segments = segmentsOf(op);
    return transfer(builder, "ubtoout", std::span(segments).subspan(7), "pto.copy_ubuf_to_gm",
                    {in[0], in[1], zero(), in[3], in[2], orZero(segments[6]), in[5], in[4]});
  }
  if (op.name == "pto.mte_ub_ub") {
    op.name = "pto.copy_ubuf_to_ubuf";
    op.operands.insert(op.operands.begin() + 2, zero());
  } else if (ir::isA(op.name, ir::OpKind::BufferLock)) {
    op.name += "_dyn";
    op.operands = {builder.constant(Element::Index, op.integer("buf_id"))};
    op.attributes = {{"op_type", std::string(op.text("op_type"))}};
  } else if (ir::isA(op.name, ir::OpKind::ImmediateMaskAccess)) {
    const bool isHalved = op.text("dist") == "US" || op.text("dist") == "PK";
    op.name.back() = 's';
    op.operands.back() =
        builder.value("arith.muli", {in.back(), builder.constant(Element::Index, isHalved ? 16 : 32)},
                      ir::Type::scalar(Element::Index));
  }
  return false;
}

void expandRegion(ir::Function& function, ir::Region& region) {
  for (ir::Op& op : std::exchange(region.ops, {})) {
    for (ir::Region& nested : op.regions) expandRegion(function, nested);
    ir::Builder builder(function, region, op.location);
    if (!expand(builder, op)) region.ops.push_back(std::move(op));
  }
}

}  // namespace

ir::Function expandShorthand(ir::Function function) {
  expandRegion(function, function.body);
  return function;
}

}  // namespace lanesmith::emit::cce

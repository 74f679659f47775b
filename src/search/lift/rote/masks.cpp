#include "search/lift/rote/masks.h"

#include <algorithm>
#include <ranges>

#include "ir/op_kind.h"
#include "search/lanes.h"
#include "search/lift/rote/ops.h"

namespace lanesmith::lift {
namespace {

using ir::Type;
using ir::ValueId;

/// Each place where the lanes change from active to inactive, or back.
std::vector<int> edgesOf(const Bits& bits) {
  std::vector<int> edges;
  for (int lane = 1; lane <= std::ssize(bits); ++lane) {
    if (bits[lane - 1] != (lane < std::ssize(bits) && bits[lane])) edges.push_back(lane);
  }
  return edges;
}

/// A lane is active if an odd number of edges lie above it.
ValueId fromEdges(RoteCode& code, int laneBytes, const std::vector<int>& edges) {
  ValueId mask = code.constantPrefix(laneBytes, edges.empty() ? 0 : edges.front());
  for (const int edge : edges | std::views::drop(1))
    mask = code.apply("pto.pxor", {mask, code.constantPrefix(laneBytes, edge)});
  return mask;
}

/// The first `count` lanes of each `period`, among the first `lanes`.
ValueId byComparison(RoteCode& code, ValueId count, int period, int laneBytes, int lanes) {
  const ValueId positions = code.retype(code.ramp(laneBytes, 0, period), search::unsignedOf(laneBytes));
  return code
      .op("pto.vcmps", {positions, count, code.constantPrefix(laneBytes, lanes)}, {Type::mask(laneBytes)},
          {{"cmp_mode", "lt"}})
      .front();
}

}  // namespace

std::optional<GroupPrefix> prefixOf(const Analysis& analysis, ValueId mask) {
  const ir::Op* maker = analysis.definition(mask);
  if (maker == nullptr || !isInstruction(*maker) || maker->operands.size() != 1 ||
      !isIntegerScalar(analysis.typeOf(maker->operands.front())))
    return std::nullopt;
  return GroupPrefix{maker->operands.front(),
                     static_cast<int>(maker->integer("group_size", analysis.typeOf(mask).lanes))};
}

std::optional<Bits> constantBitsOf(const Analysis& analysis, ValueId mask) {
  const ir::Op* maker = analysis.definition(mask);
  if (maker == nullptr || !isInstruction(*maker)) return std::nullopt;
  std::vector<isa::Value> operands;
  for (const ValueId operand : maker->operands) {
    if (!analysis.form(operand).isConstant()) return std::nullopt;
    operands.push_back(filled(analysis.typeOf(operand), analysis.form(operand).constant()));
  }
  term::Pool pool;
  const Evaluation made = evaluate(*analysis.instruction(*maker), analysis.function().entryCtrl, pool,
                                   operands, maker->results.size());
  Bits bits;
  for (const term::Term bit : made.results.front().terms) bits.push_back(bit.is(1));
  return bits;
}

std::optional<ValueId> maskOperandOf(const Analysis& analysis, const ir::Op& op) {
  for (const ValueId operand : std::views::reverse(op.operands)) {
    if (analysis.typeOf(operand).is(Type::Kind::LogicalMask)) return operand;
  }
  return std::nullopt;
}

ValueId constantMask(RoteCode& code, int laneBytes, const Bits& bits) {
  const std::vector<int> edges = edgesOf(bits);
  const auto repeatsPrefix = [&](int lane) { return bits[lane] == (lane % edges[1] < edges[0]); };
  if (edges.size() <= 2 || search::lanesOf(laneBytes) % edges[1] != 0 ||
      !std::ranges::all_of(std::views::iota(0, edges.back()), repeatsPrefix))
    return fromEdges(code, laneBytes, edges);
  const bool fills =
      edges.back() - edges[0] + edges[1] == search::lanesOf(laneBytes) && edges.back() % edges[1] == edges[0];
  return byComparison(code, code.builder().constant(search::signlessOf(laneBytes), edges[0]), edges[1],
                      laneBytes, fills ? search::lanesOf(laneBytes) : edges.back());
}

ValueId physicalMask(RoteCode& code, ValueId mask, int laneBytes, int reg) {
  const int width = search::lanesOf(laneBytes);
  const int total = code.typeOf(mask).lanes;
  const int first = reg * width;
  const int lanes = std::min(width, total - first);
  if (const auto bits = constantBitsOf(code.analysis(), mask))
    return constantMask(code, laneBytes, {bits->begin() + first, bits->begin() + first + lanes});
  const std::optional<GroupPrefix> prefix = prefixOf(code.analysis(), mask);
  if (prefix && prefix->size < lanes && width % prefix->size == 0) {
    const ValueId count = code.lanesBelow(prefix->count, 0, prefix->size, search::signlessOf(laneBytes));
    return byComparison(code, count, prefix->size, laneBytes, lanes);
  }
  if (prefix && first % prefix->size + lanes <= prefix->size)
    return code.prefix(laneBytes, code.lanesBelow(prefix->count, first % prefix->size, lanes));

  const ir::Op* maker = code.analysis().definition(mask);
  if (prefix || maker == nullptr || !isInstruction(*maker)) throw Unlowerable{};
  if (ir::isA(maker->name, ir::OpKind::Relayout))
    return physicalMask(code, maker->operands.front(), laneBytes, reg);
  if (maker->name != kPack) return onOneRegister(code, *maker, laneBytes, reg).back();
  const Type type = code.typeOf(mask);
  if (type.layout != ir::Layout{} || ir::bytes(type.element) != laneBytes) throw Unlowerable{};
  return maker->operands[reg];
}

Values unpackMask(RoteCode& code, ValueId mask) {
  const Type type = code.typeOf(mask);
  if (type.layout != ir::Layout{}) throw Unlowerable{};
  Values registers;
  for (int reg = 0; reg < ir::registerCount(type); ++reg)
    registers.push_back(physicalMask(code, mask, ir::bytes(type.element), reg));
  return registers;
}

}  // namespace lanesmith::lift

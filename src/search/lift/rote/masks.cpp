#include "search/lift/rote/masks.h"

#include <algorithm>
#include <ranges>

#include "search/lanes.h"
#include "search/lift/rote/ops.h"

namespace lanesmith::lift {
namespace {

using ir::Type;
using ir::ValueId;

/// Each place where the lanes change from active to inactive, or back.
std::vector<int> edgesOf(const std::vector<bool>& bits, int first, int lanes) {
  std::vector<int> edges;
  for (int lane = 1; lane <= lanes; ++lane) {
    if (bits[first + lane - 1] != (lane < lanes && bits[first + lane])) edges.push_back(lane);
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

/// For groups that are shorter than a register.
ValueId byComparison(RoteCode& code, const GroupPrefix& prefix, int laneBytes, int lanes) {
  const ValueId positions = code.retype(code.ramp(laneBytes, 0, prefix.size), search::unsignedOf(laneBytes));
  const ValueId count = code.lanesBelow(prefix.count, 0, prefix.size, search::signlessOf(laneBytes));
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

std::optional<std::vector<bool>> constantBitsOf(const Analysis& analysis, ValueId mask) {
  const ir::Op* maker = analysis.definition(mask);
  if (maker == nullptr || !isInstruction(*maker)) return std::nullopt;
  std::vector<isa::Value> operands;
  for (const ValueId operand : maker->operands) {
    if (!analysis.form(operand).isConstant()) return std::nullopt;
    operands.push_back(filled(analysis.typeOf(operand), analysis.form(operand).constant));
  }
  term::Pool pool;
  const Evaluation made = evaluate(*analysis.instruction(*maker), analysis.function().entryCtrl, pool,
                                   operands, maker->results.size());
  std::vector<bool> bits;
  for (const term::Term bit : made.results.front().terms) bits.push_back(bit.is(1));
  return bits;
}

std::optional<ValueId> maskOperandOf(const Analysis& analysis, const ir::Op& op) {
  for (const ValueId operand : std::views::reverse(op.operands)) {
    if (analysis.typeOf(operand).is(Type::Kind::LogicalMask)) return operand;
  }
  return std::nullopt;
}

ValueId physicalMask(RoteCode& code, ValueId mask, int laneBytes, int reg) {
  const int width = search::lanesOf(laneBytes);
  const int total = code.typeOf(mask).lanes;
  const int first = reg * width;
  const int lanes = std::min(width, total - first);
  const std::optional<GroupPrefix> prefix = prefixOf(code.analysis(), mask);
  const bool shortGroups = prefix && prefix->size < lanes && width % prefix->size == 0;
  if (const auto bits = constantBitsOf(code.analysis(), mask)) {
    const std::vector<int> edges = edgesOf(*bits, first, lanes);
    if (edges.size() <= 1 || !shortGroups) return fromEdges(code, laneBytes, edges);
  }
  if (shortGroups) return byComparison(code, *prefix, laneBytes, lanes);
  if (prefix && first % prefix->size + lanes <= prefix->size)
    return code.prefix(laneBytes, code.lanesBelow(prefix->count, first % prefix->size, lanes));

  const ir::Op* maker = code.analysis().definition(mask);
  if (prefix || maker == nullptr || !isInstruction(*maker)) throw Unlowerable{};
  if (maker->name.starts_with("pto.vmi.ensure_mask"))
    return physicalMask(code, maker->operands.front(), laneBytes, reg);
  return onOneRegister(code, *maker, laneBytes, reg).back();
}

}  // namespace lanesmith::lift

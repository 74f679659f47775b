#include "search/lift/count.h"

#include <algorithm>

namespace lanesmith::lift {
namespace {

bool isOneOf(const ir::Op* op, std::initializer_list<std::string_view> names) {
  return op != nullptr && std::ranges::find(names, op->name) != names.end();
}

/// The count that `value` is made from, by clamps and by divisions of what was clamped.
ir::ValueId unclamped(const Analysis& analysis, ir::ValueId value) {
  ir::ValueId found = value;
  while (true) {
    const ir::Op* op = analysis.definition(value);
    if (givesMask(analysis, op)) {
      found = value = op->operands.front();
      continue;
    }
    const Affine& form = analysis.form(value);
    op = form.terms.size() == 1 ? analysis.definition(form.terms.begin()->first) : nullptr;
    if (isOneOf(op, {"arith.index_cast", "arith.trunci"}) &&
        isOneOf(analysis.definition(op->operands[0]), {"arith.maxsi"})) {
      op = analysis.definition(op->operands[0]);
    }
    const bool clamps = isOneOf(op, {"arith.minsi", "arith.minui", "arith.maxsi", "arith.maxui"});
    if (!clamps && !isOneOf(op, {"arith.divui", "arith.divsi", "arith.shrui", "arith.shrsi"})) return found;
    const bool first = analysis.form(op->operands[1]).isConstant();
    if (!first && !analysis.form(op->operands[0]).isConstant()) return found;
    value = op->operands[first ? 0 : 1];
    if (clamps) found = value;
  }
}

}  // namespace

std::optional<Count> countOf(const Analysis& analysis, std::span<const ir::Op* const> stores) {
  std::vector<ir::ValueId> masks;
  for (const ir::Op* store : stores) {
    std::ranges::copy_if(store->operands, std::back_inserter(masks),
                         [&](ir::ValueId operand) { return isMask(analysis.typeOf(operand)); });
  }
  std::optional<Count> count;
  for (const ir::Op* op : cone(analysis, masks)) {
    if (op->operands.empty() || !isMask(analysis.typeOf(op->results.front()))) continue;
    if (!isIntegerScalar(analysis.typeOf(op->operands.front()))) continue;
    const ir::ValueId value = unclamped(analysis, op->operands.back());
    Count found{analysis.form(value), analysis.typeOf(value).element, value};
    if (const auto left = positionalCount(analysis, *op)) found = {*left, found.element};
    if (!found.form.isConstant() && (!count || found.form.constant > count->form.constant))
      count = std::move(found);
  }
  return count;
}

std::optional<Affine> positionalCount(const Analysis& analysis, const ir::Op& op) {
  if (!op.name.starts_with("pto.pltm_")) return std::nullopt;
  const int lanes = ir::kRegisterBytes / ir::bytes(analysis.typeOf(op.results.front()).element);
  return analysis.form(op.operands[1]) - analysis.form(op.operands[0]) * lanes;
}

bool givesMask(const Analysis& analysis, const ir::Op* op) {
  return op != nullptr && isInstruction(*op) && isMask(analysis.typeOf(op->results.front()));
}

}  // namespace lanesmith::lift

#include "search/lift/count.h"

#include <algorithm>

namespace lanesmith::lift {
namespace {

/// The count that `value` is made from: by masks, by clamps, and by scaling what was clamped.
ir::ValueId unclamped(const Analysis& analysis, ir::ValueId value) {
  const auto varies = [&](ir::ValueId operand) { return !analysis.form(operand).isConstant(); };
  for (ir::ValueId found = value;;) {
    const ir::Op* op = analysis.definition(value);
    if (op == nullptr || !isInstruction(*op) || std::ranges::count_if(op->operands, varies) != 1)
      return found;
    const Index& form = analysis.form(value);
    const ir::ValueId operand = *std::ranges::find_if(op->operands, varies);
    const bool leftOver = isMask(analysis.typeOf(op->results.front()));
    if (!leftOver && form.terms().size() != 1) return found;
    const Atom::Kind kind = leftOver ? Atom::Kind::Maximum : form.terms()[0].basis[0]->kind;
    if (kind == Atom::Kind::Applied || !isIntegerScalar(analysis.typeOf(operand))) return found;
    const bool clamps = kind == Atom::Kind::Minimum || kind == Atom::Kind::Maximum;
    if (leftOver || (clamps && !analysis.form(operand).mentions(form.terms()[0].basis[0]))) found = operand;
    value = operand;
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
    Count found{countdownOf(analysis, value), analysis.typeOf(value).element};
    found.isExact = found.form != analysis.form(value);
    if (const auto left = analysis.evolution().positionalCount(*op)) found = {*left, found.element, true};
    if (!found.form.isConstant() && (!count || found.form.constant() > count->form.constant()))
      count = std::move(found);
  }
  return count;
}

Index countdownOf(const Analysis& analysis, ir::ValueId value) {
  const ir::Op* op = analysis.definition(value);
  return op != nullptr && isInstruction(*op) ? analysis.form(value)
                                             : analysis::unclamped(analysis.form(value), INT32_MAX);
}

}  // namespace lanesmith::lift

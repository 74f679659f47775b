// Ops with regions. The values that cross a region's boundary are variables declared outside it.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "emit/cce/printer.h"
#include "ir/views.h"

namespace lanesmith::emit::cce {

void Printer::assign(std::span<const ir::ValueId> variables, std::span<const ir::ValueId> values) {
  std::vector<std::pair<std::string, std::string>> moves;
  for (size_t i = 0; i < variables.size(); ++i) {
    const Expression& variable = (*this)[variables[i]];
    std::string value = (*this)[values[i]].text;
    if (value == variable.text) continue;
    // The assignments are simultaneous, so one must not read what an earlier one wrote.
    if (std::ranges::any_of(moves,
                            [&](const auto& move) { return value.find(move.first) != std::string::npos; })) {
      const std::string next = names_.fresh("next");
      line(fmt::format("{} {} = {};", typeName(variable.type, function_.location), next,
                       std::exchange(value, next)));
    }
    moves.emplace_back(variable.text, std::move(value));
  }
  for (const auto& [variable, value] : moves) line(fmt::format("{} = {};", variable, value));
}

void Printer::body(const ir::Region& region, std::span<const ir::ValueId> variables) {
  statements(region);
  if (!variables.empty()) assign(variables, region.ops.back().operands);
}

/// Opens the loop's block, with its induction variable defined. The vector unit has only hardware loops,
/// which count a `uint16_t` up from 0.
std::string Printer::loopHead(const ir::Op& loop) {
  const ir::ValueId induction = ir::ForOp(loop).induction();
  const Expression lower = withSign((*this)[ir::ForOp(loop).lower()], true);
  const Expression upper = withSign((*this)[ir::ForOp(loop).upper()], true);
  const Expression step = withSign((*this)[ir::ForOp(loop).step()], true);
  const auto wide = [](const Expression& value) {
    return cast(value, ir::Type::scalar(ir::Element::S64), {});
  };
  std::optional<Wide> known;
  if (lower.literal && upper.literal && step.literal > 0) {
    known = std::max<Wide>((Wide{*upper.literal} - *lower.literal + *step.literal - 1) / *step.literal, 0);
  }
  if (!inVectorScope_ || known > UINT16_MAX) {
    const std::string name = names_.fresh(stemOf(induction));
    slots_[induction].expression = {name, lower.type};
    openBlock();
    return fmt::format("for ({0} {1} = {2}; {1} < {3}; {1} += {4})", typeName(lower.type, loop.location),
                       name, lower.text, upper.within(Expression::Binding::Sum), step.text);
  }

  const ir::Op* widening = slots_[ir::ForOp(loop).upper()].maker;
  const bool isCounted = lower.literal == 0 && step.literal == 1 && widening != nullptr &&
                         widening->name == "arith.extui" &&
                         ir::bits(function_.typeOf(widening->operands[0]).element) == 16;
  const std::string trips = known       ? std::to_string(static_cast<int>(*known))
                            : isCounted ? withSign((*this)[widening->operands[0]], false).text
                                        : names_.fresh("trips");
  if (!known && !isCounted) {
    const Expression one = integerLiteral(1, ir::Element::S64);
    Expression count = lower.literal == 0 ? wide(upper) : infix(wide(upper), "-", wide(lower));
    if (step.literal != 1) {
      const Expression rounding =
          step.literal ? integerLiteral(*step.literal - 1, ir::Element::S64) : infix(wide(step), "-", one);
      count = infix(infix(count, "+", rounding), "/", wide(step));
    }
    line(fmt::format("const uint16_t {} = {} ? {} : 0;", trips, infix(upper, ">", lower).text,
                     count.within(Expression::Binding::Sum)));
  }
  const std::string counter = names_.fresh("i");
  openBlock();
  // With a constant step, the product fits an int.
  Expression at{counter, ir::Type::scalar(ir::Element::U16)};
  if (step.literal > 1 && step.literal <= INT16_MAX) {
    at = {fmt::format("{} * {}", counter, step.text), ir::Type::scalar(ir::Element::S32),
          Expression::Binding::Product};
  } else if (step.literal != 1) {
    at = infix(wide(at), "*", wide(step));
  }
  if (lower.literal != 0) {
    at = {fmt::format("{} + {}", wide(lower).within(Expression::Binding::Sum),
                      at.within(Expression::Binding::Product))};
  }
  if (at.text == counter) {
    // C++ computes with a `uint16_t` as an `int`.
    slots_[induction].expression = ir::bits(lower.type.element) == 32 ? Expression{counter, lower.type}
                                                                      : cast(at, lower.type, loop.location);
  } else if (slots_[induction].uses > 0) {
    const std::string name = names_.fresh(stemOf(induction));
    line(fmt::format("const {} {} = {};", typeName(lower.type, loop.location), name, at.text));
    slots_[induction].expression = {name, lower.type};
  }
  return fmt::format("for (uint16_t {0} = 0; {0} < {1}; ++{0})", counter, trips);
}

void Printer::countedLoop(const ir::Op& loop) {
  for (const auto& [initial, argument, next, result] : ir::ForOp(loop).carried()) {
    takeOver(initial, result);
    slots_[argument].expression = (*this)[result];
    slots_[argument].isVariable = true;
  }
  const std::string head = loopHead(loop);
  body(ir::ForOp(loop).body(), loop.results);
  closeBlock(head);
}

void Printer::whileLoop(const ir::Op& loop) {
  const ir::Region& before = loop.regions[0];
  const ir::Region& after = loop.regions[1];
  for (size_t i = 0; i < loop.operands.size(); ++i) takeOver(loop.operands[i], before.arguments[i]);
  for (size_t i = 0; i < loop.results.size(); ++i) {
    declare(loop.results[i]);
    slots_[after.arguments[i]].expression = (*this)[loop.results[i]];
  }
  openBlock();
  statements(before);
  const std::span<const ir::ValueId> passed = before.ops.back().operands;
  assign(loop.results, passed.subspan(1));
  line(fmt::format("if (!{}) break;", (*this)[passed[0]].within(Expression::Binding::Tight)));
  body(after, before.arguments);
  closeBlock("while (true)");
}

void Printer::branch(const ir::Op& op) {
  for (const ir::ValueId result : op.results) declare(result);
  openBlock();
  body(op.regions[0], op.results);
  closeBlock(fmt::format("if ({})", (*this)[op.operands[0]].text));
  if (op.regions[1].ops.empty()) return;
  openBlock();
  body(op.regions[1], op.results);
  closeBlock("else");
}

void Printer::vectorScope(const ir::Op& op) {
  for (const ir::ValueId result : op.results) declare(result);
  const bool wasInside = std::exchange(inVectorScope_, true);
  openBlock();
  body(op.regions[0], op.results);
  closeBlock(opensVectorScopes_ ? "__VEC_SCOPE__" : "");
  inVectorScope_ = wasInside;
}

}  // namespace lanesmith::emit::cce

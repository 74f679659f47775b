#include "opt/lane_rule.h"

#include <algorithm>
#include <cmath>

#include "ir/integers.h"
#include "ir/op_kind.h"
#include "numeric/values.h"
#include "opt/simplify.h"
#include "opt/uses.h"

namespace lanesmith::opt {
namespace {

using ir::Element;
using ir::Type;
using Kind = LaneExpression::Kind;

Index bitsOf(Element element, double number) {
  return static_cast<int64_t>(ir::isInteger(element)
                                  ? static_cast<uint64_t>(ir::wrap(std::llround(number), element))
                                  : numeric::fromDouble(element, number));
}

/// Instructions treat a signless integer as a signed one.
Element withSign(Element element) {
  return ir::isSigned(element) ? ir::integerOf(ir::bits(element), ir::Sign::Signed) : element;
}

bool compares(const LaneExpression& call) { return ir::isA("pto." + call.name, ir::OpKind::Comparison); }
/// Its mask is an operand like any other.
bool selects(const LaneExpression& call) { return call.name == "vsel"; }
const char* attributeOf(const LaneExpression& call) { return compares(call) ? "cmp_mode" : "part"; }

class Matcher {
 public:
  Matcher(Rewriter& rewriter, Element element) : rewriter_(rewriter), element_(element) {}

  std::optional<Values> apply(const LaneRule& rule, const Statement& root, const Uses& uses) {
    if (!matchCall(rule.pattern, root) ||
        !std::ranges::all_of(rule.conditions, [&](const auto& each) { return holds(each); }))
      return std::nullopt;
    const bool clearsTheSameLanes = root.info->hidesInactiveLanes && root.mask() == mask_ &&
                                    rule.result.kind == Kind::Call && !selects(rule.result);
    if (mask_ && !clearsTheSameLanes && !uses.seenOnlyUnder(root.results.front(), *mask_))
      return std::nullopt;
    return Values{build(rewriter_, rule.result, element_, bindings_,
                        mask_ ? *mask_ : rewriter_.allLanes(ir::bytes(element_)))};
  }

 private:
  bool matchCall(const LaneExpression& call, const Statement& statement) {
    if (!statement.is(OpClass::LaneWise) || ir::mnemonicOf(statement.info->form.name) != call.name ||
        statement.operands.size() != call.arguments.size() + (selects(call) ? 0 : 1) ||
        statement.info->text(attributeOf(call)) != call.option)
      return false;
    const std::vector<Type>& types = statement.info->form.operands;
    if (withSign(types.front().element) != element_) return false;
    if (!selects(call) && !rewriter_.isUnmasked(statement)) {
      if (mask_ && mask_ != statement.mask()) return false;
      mask_ = statement.mask();
    }
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      if (!match(call.arguments[i], statement.operands[i], isData(types[i]))) return false;
    }
    return true;
  }

  bool match(const LaneExpression& expression, Operand operand, bool isRegister) {
    const Statement* maker = isRegister ? rewriter_.definition(std::get<ValueId>(operand)) : nullptr;
    if (expression.kind == Kind::Call) return maker != nullptr && matchCall(expression, *maker);
    if (expression.kind != Kind::Register && isRegister) {
      const bool broadcasts = maker != nullptr && maker->is(ir::OpKind::Broadcast) &&
                              maker->is(OpClass::LaneWise) && rewriter_.isUnmasked(*maker) &&
                              withSign(maker->info->form.results[0].element) == element_;
      if (!broadcasts) return false;
      operand = maker->operands.front();
    }
    if (auto* bits = std::get_if<Index>(&operand); bits != nullptr && bits->isConstant())
      *bits = ir::wrap(bits->constant(), element_);
    if (expression.kind == Kind::Number) return operand == Operand(bitsOf(element_, expression.number));
    return bindings_.try_emplace(expression.name, operand).first->second == operand;
  }

  [[nodiscard]] bool holds(const LaneExpression& condition) const {
    const auto* bits = std::get_if<Index>(&bindings_.at(condition.arguments.front().name));
    if (bits == nullptr || !bits->isConstant()) return false;
    return meets(condition.name, numeric::toDouble(element_, static_cast<uint64_t>(bits->constant())));
  }

  Rewriter& rewriter_;
  Element element_;
  LaneBindings bindings_;
  std::optional<ValueId> mask_;  ///< The one mask that is not full.
};

}  // namespace

std::optional<Operand> scalarOf(const LaneExpression& expression, Element element,
                                const LaneBindings& bindings) {
  if (expression.kind == Kind::Number) return bitsOf(element, expression.number);
  if (expression.kind == Kind::Hole) return bindings.at(expression.name);
  if (!expression.isScalarFunction()) return std::nullopt;
  if (!ir::isInteger(element)) throw NoMatch{};
  const auto argument = [&](size_t i) {
    return std::get<Index>(scalarOf(expression.arguments.at(i), element, bindings).value());
  };
  return expression.name == "sum" ? argument(0) + argument(1) : argument(0) * argument(1);
}

bool meets(std::string_view condition, double value) {
  return std::isfinite(value) && (condition == "positive" ? value > 0 : value != 0);
}

const OpInfo* instructionOf(const analysis::OpTable& ops, const LaneExpression& call, Element element) {
  const Type vector = Type::vreg(element);
  const Type predicate = Type::mask(ir::bytes(element));
  isa::Form form{
      "pto." + call.name, std::vector(call.arguments.size(), vector), {compares(call) ? predicate : vector}};
  if (!call.option.empty()) form.attributes = {{attributeOf(call), call.option}};
  if (selects(call)) form.operands.pop_back();
  form.operands.push_back(predicate);
  if (const OpInfo* info = ops.find(form)) return info;
  // An instruction that does not take registers alone takes a scalar last.
  form.operands[call.arguments.size() - 1] = scalarFor(element);
  return ops.find(form);
}

ValueId build(Rewriter& rewriter, const LaneExpression& expression, Element element,
              const LaneBindings& bindings, ValueId mask) {
  if (const std::optional<Operand> scalar = scalarOf(expression, element, bindings))
    return rewriter.add({"pto.vbr", {scalarFor(element)}, {Type::vreg(element)}}, {*scalar})[0];
  if (expression.kind == Kind::Register) return std::get<ValueId>(bindings.at(expression.name));

  Statement made{instructionOf(*rewriter.nest().ops, expression, element)};
  if (made.info == nullptr) throw NoMatch{};
  for (const LaneExpression& argument : expression.arguments) {
    const std::optional<Operand> operand = isScalar(made.info->form.operands[made.operands.size()])
                                               ? scalarOf(argument, element, bindings)
                                               : build(rewriter, argument, element, bindings, mask);
    if (!operand) throw NoMatch{};
    made.operands.push_back(*operand);
  }
  if (!selects(expression)) made.operands.emplace_back(mask);
  return rewriter.add(std::move(made))[0];
}

std::vector<std::string> applyLaneRules(LoopNest& nest, std::span<const LaneRule> rules, bool nansEqual) {
  std::vector<std::string> applied;
  for (bool changed = true; changed; removeDeadCode(nest.body)) {
    const Uses uses(nest.body);
    changed =
        Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& statement) -> std::optional<Values> {
          if (!statement.is(OpClass::LaneWise) || statement.operands.empty()) return std::nullopt;
          const Element element = withSign(statement.info->form.operands.front().element);
          for (const LaneRule& rule : rules) {
            if ((rule.needsNansEqual && !nansEqual) || std::ranges::count(rule.types, element) == 0) continue;
            std::optional<Values> results = Matcher(rewriter, element).apply(rule, statement, uses);
            if (!results) continue;
            if (std::ranges::count(applied, rule.name) == 0) applied.push_back(rule.name);
            return results;
          }
          return std::nullopt;
        });
  }
  return applied;
}

}  // namespace lanesmith::opt

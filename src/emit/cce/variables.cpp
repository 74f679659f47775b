#include "emit/cce/variables.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "ir/op_kind.h"

namespace lanesmith::emit::cce {
namespace {

using Kind = ir::Type::Kind;

/// An expression longer than this gets a name even if it is used once.
constexpr size_t kInlineLength = 48;

bool isName(const std::string& name) {
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name.front())) != 0;
}

}  // namespace

Variables::Variables(const ClosedForms& forms, Blocks& blocks)
    : forms_(forms),
      function_(forms.function()),
      lifetimes_(function_),
      blocks_(blocks),
      slots_(function_.values.size()) {
  countUses(function_.body);
}

void Variables::countUses(const ir::Region& region) {
  for (const ir::ValueId argument : region.arguments) slots_[argument].home = &region;
  for (const ir::Op& op : region.ops) {
    for (const ir::ValueId operand : op.operands) {
      // C++ writes each operand of a minimum or a maximum twice.
      slots_[operand].uses += ir::isA(op.name, ir::OpKind::Minimum, ir::OpKind::Maximum) ? 2 : 1;
      slots_[operand].isUsedInside |= slots_[operand].home != &region || ir::isVectorScope(op);
    }
    for (const ir::Region& nested : op.regions) countUses(nested);
    for (size_t i = 0; i < op.results.size(); ++i) {
      slots_[op.results[i]].home = &region;
      slots_[op.results[i]].maker = &op;
      slots_[op.results[i]].stem.role = roleOf(function_, op, i);
    }
  }
}

Scalars& Variables::scalars() {
  if (!scalars_) {
    scalars_.emplace(function_, Scalars::Host{[this](ir::ValueId value) { return valueOf(value); },
                                              [this](const auto&... parts) { return hoist(parts...); }});
  }
  return *scalars_;
}

void Variables::leaveScope(bool hasBraces) {
  for (const Variable& variable : variables_) {
    if (hasBraces) names_.release(variable.expression.text);
  }
  variables_.clear();
  scalars_.reset();
}

std::string Variables::stemOf(ir::ValueId value) const {
  const ir::Type& type = function_.typeOf(value);
  const std::string& name = function_.values[value].name;
  const Stem& stem = slots_[value].stem;
  // The author's running count may be the very variable that the new one starts from.
  if (isName(name) && !(isScalar(type) && !stem.role.empty() && avoided_.contains(name))) return name;
  if (!stem.joined().empty()) return stem.joined();
  return type.is(Kind::Register)  ? "reg"
         : type.is(Kind::Mask)    ? "mask"
         : type.is(Kind::Pointer) ? "cursor"
         : type.is(Kind::Align)   ? "stream"
                                  : "value";
}

void Variables::inheritSubject(const ir::Op& op) {
  const auto holdsRegister = [&](ir::ValueId value) { return function_.typeOf(value).is(Kind::Register); };
  if (std::ranges::none_of(op.results, holdsRegister)) return;
  std::string subject;
  for (const ir::ValueId operand : op.operands) {
    if (!subject.empty()) break;
    const ir::ValueId origin = lifetimes_.originOf(operand);
    const std::string& name = function_.values[origin].name;
    if (holdsRegister(operand)) {
      subject = slots_[origin].stem.subject.empty() && isName(name) ? name : slots_[origin].stem.subject;
    } else if (isPointer(function_.typeOf(operand))) {
      const analysis::Index* form = forms_.of(operand);
      subject =
          dataBehind(subjectOf(form != nullptr ? scalars().address(*form, function_.typeOf(operand)).base.text
                                               : slots_[operand].expression.text));
    }
  }
  for (const ir::ValueId result : op.results) {
    if (holdsRegister(result)) slots_[result].stem.subject = subject;
  }
}

Expression Variables::valueOf(ir::ValueId value, const std::string& stem) {
  const ir::Type& type = function_.typeOf(value);
  if (const analysis::Index* form = forms_.of(value)) {
    if (isPointer(type)) return scalars().address(*form, variableType(type)).whole();
    return form->isConstant() ? integerLiteral(form->constant(), variableType(type).element)
                              : scalars().integer(*form, stem);
  }
  if (slots_[value].expression.text.empty()) return recompute(value);
  Expression& held = slots_[value].expression;
  // A member is read before the scope.
  const bool isMember = held.text.find("->") != std::string::npos ||
                        (held.text.find('.') != std::string::npos && isName(held.text));
  if (blocks_.inScope() && slots_[value].home == nullptr && isMember)
    held.text = hoist(held.type, subjectOf(held.text), held.text);
  return held;
}

Expression Variables::typed(ir::ValueId value) {
  const Expression held = valueOf(value);
  return forms_.of(value) != nullptr ? cast(held, variableType(function_.typeOf(value)), function_.location)
                                     : held;
}

/// The carried variable that `value` is bound for; or else one of its name, and by preference an operand's.
Variables::Variable* Variables::freeVariable(ir::ValueId value, const ir::Op* maker) {
  const std::string type = typeName(variableType(function_.typeOf(value)), function_.location);
  const auto isFree = [&](const Variable* each) {
    return each != nullptr && each->busyUntil < now_ + (maker != nullptr ? 1 : 0) &&
           typeName(each->expression.type, function_.location) == type;
  };
  if (const auto& carried = slots_[value].destination; carried && isFree(slots_[*carried].variable))
    return slots_[*carried].variable;
  const std::string stem = stemOf(value);
  Variable* best = nullptr;
  for (Variable& each : variables_) {
    if (isFree(&each) && each.stem == stem &&
        (best == nullptr || (each.busyUntil == now_ && best->busyUntil < now_)))
      best = &each;
  }
  return best;
}

void Variables::hold(Variable& variable, ir::ValueId value) {
  variable.holder = value;
  variable.busyUntil = lifetimes_.endOf(value);
  slots_[value].variable = &variable;
  slots_[value].expression = {variable.expression.text, variableType(function_.typeOf(value))};
  slots_[value].isVariable = true;
}

std::string Variables::declare(ir::ValueId value, const std::string& initializer, const ir::Op* maker) {
  const ir::Type type = variableType(function_.typeOf(value));
  if (!blocks_.inScope() || !isData(type)) return declareOwn(value, initializer);
  Variable* variable = freeVariable(value, maker);
  std::string declaration;
  if (variable == nullptr) {
    const std::string stem = stemOf(value);
    variable = &variables_.emplace_back(Variable{{names_.fresh(stem), type}, stem});
    if (!initializer.empty() && blocks_.isScopeInnermost()) {
      declaration = typeName(type, function_.location) + " ";
    } else {
      blocks_.declareInScope(typeName(type, function_.location), variable->expression.text);
    }
  }
  hold(*variable, value);
  if (!initializer.empty())
    blocks_.line(fmt::format("{}{} = {};", declaration, variable->expression.text, initializer));
  return variable->expression.text;
}

std::string Variables::declareOwn(ir::ValueId value, const std::string& initializer) {
  const ir::Type type = variableType(function_.typeOf(value));
  const std::string name = names_.fresh(stemOf(value));
  const std::string spelled = typeName(type, function_.location);
  if (!initializer.empty()) {
    blocks_.line(fmt::format("{} {} = {};", spelled, name, initializer));
  } else if (type.is(Kind::Pointer) || type.is(Kind::Scalar)) {
    blocks_.line(fmt::format("{} {};", spelled, name));
  } else {
    blocks_.declareRegister(spelled, name);
  }
  slots_[value].expression = {name, type};
  slots_[value].isVariable = true;
  return name;
}

std::string Variables::takeOver(ir::ValueId from, ir::ValueId to) {
  const Slot& source = slots_[from];
  if (Variable* variable = slots_[lifetimes_.originOf(from)].variable) {
    const bool isOfType = typeName(variable->expression.type, {}) == typeName(function_.typeOf(to), {});
    if (isOfType && variable->holder == lifetimes_.originOf(from) && variable->busyUntil <= now_) {
      hold(*variable, to);
      return variable->expression.text;
    }
  } else if (source.isVariable && source.uses == 1 && !source.isUsedInside) {
    slots_[to].expression = source.expression;
    slots_[to].isVariable = true;
    return source.expression.text;
  }
  const Expression first = valueOf(from, "count");
  if (isPointer(first.type) && forms_.of(from) != nullptr)
    slots_[to].stem = {dataBehind(subjectOf(scalars().address(*forms_.of(from), first.type).base.text)),
                       "cursor"};
  return declare(to, first.text);
}

void Variables::define(ir::ValueId value, const Expression& expression, bool isSimple) {
  Slot& slot = slots_[value];
  if (isSimple || slot.uses == 0 ||
      (slot.uses == 1 && !slot.isUsedInside && expression.text.size() <= kInlineLength)) {
    slot.expression = expression;
    return;
  }
  const std::string name = names_.fresh(stemOf(value));
  blocks_.line(fmt::format("{}{} {} = {};", expression.type.is(Kind::Scalar) ? "const " : "",
                           typeName(expression.type, function_.location), name, expression.text));
  slot.expression = {name, expression.type};
}

void Variables::bindOutside(ir::ValueId value, Expression expression) {
  slots_[value].expression = std::move(expression);
  slots_[value].home = nullptr;
}

void Variables::carryIn(const ir::ForOp::Carried& carried) {
  const ir::ValueId made = originOf(carried.next);
  if (function_.values[carried.argument].name.empty()) {
    const bool hasName = !function_.values[made].name.empty();
    slots_[carried.argument].stem = hasName ? Stem{stemOf(made)} : slots_[made].stem;
  }
  takeOver(carried.initial, carried.argument);
  slots_[made].destination = carried.argument;
}

void Variables::carryOut(const ir::ForOp::Carried& carried) {
  const Slot& inside = slots_[carried.argument];
  Slot& after = slots_[carried.result];
  after.stem = inside.stem;
  after.expression = inside.expression;
  after.isVariable = true;
  if (inside.variable != nullptr) hold(*inside.variable, carried.result);
}

std::string Variables::hoist(const ir::Type& type, const std::string& stem, const std::string& initializer) {
  const std::string name = names_.fresh(stem, avoided_);
  blocks_.lineBeforeScope(fmt::format("{}{} {} = {};", isScalar(type) ? "const " : "",
                                      typeName(type, function_.location), name, initializer));
  return name;
}

/// A value from before the scope that no variable holds there.
Expression Variables::recompute(ir::ValueId value) {
  const ir::Op* op = slots_[value].maker;
  const ir::Type& type = function_.typeOf(value);
  if (op != nullptr && op->name == "lanesmith.undef" && isData(type)) {
    slots_[value].expression = {names_.fresh(stemOf(value)), variableType(type)};
    blocks_.declareInScope(typeName(type, {}), slots_[value].expression.text);
    return slots_[value].expression;
  }
  std::optional<Expression> result;
  if (op != nullptr && op->regions.empty()) {
    std::vector<Expression> operands;
    for (const ir::ValueId operand : op->operands) {
      const ir::Type own = variableType(function_.typeOf(operand));
      if (!isIntegerScalar(own)) {
        operands.push_back(valueOf(operand));
        continue;
      }
      const Expression number =
          scalars().outside(forms_.evolution().of(operand), ir::bits(own.element) == 64);
      operands.push_back(cast(number, own, op->location));
    }
    result = expressionOf(*op, operands, type);
  }
  if (!result) {
    const std::string& name = function_.values[value].name;
    throw Error(op != nullptr ? op->location : function_.location,
                fmt::format("the new code needs {}, which no variable holds where the vector scope starts",
                            name.empty() ? "a value" : "an earlier value of " + name));
  }
  if (!op->operands.empty() && !isData(type) && !isIdentifier(result->text)) {
    const std::string subject = op->operands.size() == 1 ? subjectOf(result->text) : "";
    const std::string& name = function_.values[value].name;
    const std::string stem = subject.empty()                               ? stemOf(value)
                             : isIdentifier(name) && !names_.isTaken(name) ? name
                                                                           : subject + "Value";
    result = Expression{hoist(result->type, stem, result->text), result->type};
  }
  return slots_[value].expression = *result;
}

}  // namespace lanesmith::emit::cce

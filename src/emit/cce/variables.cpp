// The variables that hold values. In a vector scope, values of one name share a register where they can, as
// they did in the author's code.
#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "emit/cce/printer.h"

namespace lanesmith::emit::cce {
namespace {

using Kind = ir::Type::Kind;

/// An expression longer than this gets a name even if it is used once.
constexpr size_t kInlineLength = 48;

bool isName(const std::string& name) {
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name.front())) != 0;
}

}  // namespace

std::string Printer::stemOf(ir::ValueId value) const {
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

/// A register is named after the buffer that its data came from.
void Printer::inheritSubject(const ir::Op& op) {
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
          dataBehind(subjectOf(form != nullptr ? scalars_->address(*form, function_.typeOf(operand)).base.text
                                               : slots_[operand].expression.text));
    }
  }
  for (const ir::ValueId result : op.results) {
    if (holdsRegister(result)) slots_[result].stem.subject = subject;
  }
}

Expression Printer::valueOf(ir::ValueId value, const std::string& stem) {
  const ir::Type& type = function_.typeOf(value);
  if (const analysis::Index* form = forms_.of(value)) {
    if (isPointer(type)) return scalars_->address(*form, variableType(type)).whole();
    return form->isConstant() ? integerLiteral(form->constant(), variableType(type).element)
                              : scalars_->integer(*form, stem);
  }
  if (slots_[value].expression.text.empty()) return recompute(value);
  Expression& held = slots_[value].expression;
  // A member is read before the scope.
  const bool isMember = held.text.find("->") != std::string::npos ||
                        (held.text.find('.') != std::string::npos && isName(held.text));
  if (scope_ && slots_[value].home == nullptr && isMember)
    held.text = hoist(held.type, subjectOf(held.text), held.text);
  return held;
}

Expression Printer::typed(ir::ValueId value) {
  const Expression held = valueOf(value);
  return forms_.of(value) != nullptr ? cast(held, variableType(function_.typeOf(value)), function_.location)
                                     : held;
}

/// The carried variable that `value` is bound for; or else one of its name, and by preference an operand's.
Printer::Variable* Printer::freeVariable(ir::ValueId value, const ir::Op* maker) {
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

void Printer::hold(Variable& variable, ir::ValueId value) {
  variable.holder = value;
  variable.busyUntil = lifetimes_.endOf(value);
  slots_[value].variable = &variable;
  slots_[value].expression = {variable.expression.text, variableType(function_.typeOf(value))};
  slots_[value].isVariable = true;
}

void Printer::declareRegister(Block& block, const std::string& type, const std::string& name) {
  const auto found =
      std::ranges::find_if(block.registers, [&](const auto& each) { return each.first == type; });
  (found != block.registers.end() ? *found : block.registers.emplace_back(type, std::vector<std::string>{}))
      .second.push_back(name);
}

std::string Printer::declare(ir::ValueId value, const std::string& initializer, const ir::Op* maker) {
  const ir::Type type = variableType(function_.typeOf(value));
  if (!scope_ || !isData(type)) return declareOwn(value, initializer);
  Variable* variable = freeVariable(value, maker);
  std::string declaration;
  if (variable == nullptr) {
    const std::string stem = stemOf(value);
    variable = &variables_.emplace_back(Variable{{names_.fresh(stem), type}, stem});
    if (!initializer.empty() && *scope_ + 1 == blocks_.size()) {
      declaration = typeName(type, function_.location) + " ";
    } else {
      declareRegister(blocks_[*scope_], typeName(type, function_.location), variable->expression.text);
    }
  }
  hold(*variable, value);
  if (!initializer.empty())
    line(fmt::format("{}{} = {};", declaration, variable->expression.text, initializer));
  return variable->expression.text;
}

std::string Printer::declareOwn(ir::ValueId value, const std::string& initializer) {
  const ir::Type type = variableType(function_.typeOf(value));
  const std::string name = names_.fresh(stemOf(value));
  const std::string spelled = typeName(type, function_.location);
  if (!initializer.empty()) {
    line(fmt::format("{} {} = {};", spelled, name, initializer));
  } else if (type.is(Kind::Pointer) || type.is(Kind::Scalar)) {
    line(fmt::format("{} {};", spelled, name));
  } else {
    declareRegister(blocks_.back(), spelled, name);
  }
  slots_[value].expression = {name, type};
  slots_[value].isVariable = true;
  return name;
}

std::string Printer::takeOver(ir::ValueId from, ir::ValueId to) {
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
    slots_[to].stem = {dataBehind(subjectOf(scalars_->address(*forms_.of(from), first.type).base.text)),
                       "cursor"};
  return declare(to, first.text);
}

void Printer::define(ir::ValueId value, const Expression& expression, bool isSimple) {
  Slot& slot = slots_[value];
  if (isSimple || slot.uses == 0 ||
      (slot.uses == 1 && !slot.isUsedInside && expression.text.size() <= kInlineLength)) {
    slot.expression = expression;
    return;
  }
  const std::string name = names_.fresh(stemOf(value));
  line(fmt::format("{}{} {} = {};", expression.type.is(Kind::Scalar) ? "const " : "",
                   typeName(expression.type, function_.location), name, expression.text));
  slot.expression = {name, expression.type};
}

}  // namespace lanesmith::emit::cce

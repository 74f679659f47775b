#include "front/cce/overloads.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "front/cce/locals.h"

namespace lanesmith::front::cce {
namespace {

using Role = Parameter::Role;

bool accepts(const Parameter& parameter, const Argument& argument) {
  const Type& type = *argument.type;
  if (parameter.family != argument.family) return false;
  switch (parameter.role) {
    case Role::Register: return type.is(Type::Kind::Register);
    case Role::Mask: return type.is(Type::Kind::Mask);
    case Role::Align: return type.is(Type::Kind::Align);
    case Role::Pointer: return type.is(Type::Kind::Pointer);
    case Role::Lane: return type.is(Type::Kind::Integer) || type.is(Type::Kind::Float);
    case Role::Zero: return argument.value == Value{Affine{0}};
    case Role::Mode: return argument.option != nullptr;
    case Role::Option:
      if (argument.option == nullptr) return parameter.isVariable;
      return parameter.only.empty() || parameter.only == argument.option->name;
    default: return type.is(Type::Kind::Integer);
  }
}

/// Options are told apart by their types, so they may come in any order.
std::optional<Match> match(const Intrinsic& form, const std::vector<Argument>& arguments) {
  std::vector<const Argument*> left;
  for (const Argument& each : arguments) {
    if (each.option == nullptr || each.option->name != "NO_POST_UPDATE") left.push_back(&each);
  }
  Match matched;
  for (const Parameter& parameter : form.parameters) {
    const auto next = std::ranges::find(left, parameter.family, &Argument::family);
    const bool isGiven = next != left.end();
    if (isGiven ? !accepts(parameter, **next) : !parameter.isOptional) return std::nullopt;
    matched.push_back(isGiven ? *next : nullptr);
    if (isGiven) left.erase(next);
  }
  return left.empty() ? std::optional(matched) : std::nullopt;
}

const Argument* argumentOf(const Overload& call, const Parameter* parameter) {
  return parameter == nullptr ? nullptr : call.arguments[parameter - call.form->parameters.data()];
}

/// The sign of the first operand and the types of the data and of the result tell some forms apart.
bool suitsTypes(const Overload& call) {
  const Intrinsic& form = *call.form;
  return std::ranges::all_of(form.parameters, [&](const Parameter& each) {
    if (!each.is(Role::Register)) return true;
    const ir::Element lanes = argumentOf(call, &each)->type->element;
    const bool hasSign =
        each.sign == ir::Sign::Signless || ir::isUnsigned(lanes) == (each.sign == ir::Sign::Unsigned);
    return (each.operand != 0 || hasSign) && (each.result != 0 || form.gives(lanes)) &&
           (&each != form.data() || form.takes(lanes));
  });
}

}  // namespace

std::optional<ir::Remark> checkOverload(const Overload& call, const Location& where) {
  const Intrinsic& form = *call.form;
  const auto doubt = [&](const std::string& how) {
    return ir::Remark{
        "unlisted-form", where,
        fmt::format("the vendor's libraries never call {} {}, so its compiler may have no such overload",
                    form.name, how)};
  };
  Match given = call.arguments;
  std::erase(given, nullptr);
  if (!std::ranges::is_sorted(given))
    return doubt("with its arguments in another order than " + form.usage());
  for (const Parameter& each : form.parameters) {
    const Argument* argument = argumentOf(call, &each);
    if (each.sign != ir::Sign::Signless &&
        argument->type->element != ir::integerOf(ir::bits(argument->type->element), each.sign))
      return doubt(fmt::format("with a '{}' as its {}", argument->type->name, each.name));
  }
  if (form.types.empty()) return std::nullopt;
  const Type& data = *argumentOf(call, form.data())->type;
  if (std::ranges::count(form.lackedTypes, data.element) > 0) {
    return ir::Remark{"no-overload", where,
                      fmt::format("the vendor's compiler has no {} for '{}'{}", form.usage(), data.name,
                                  form.movesBits ? "; cast to unsigned integers of that width" : "")};
  }
  if (!form.takes(data.element)) return doubt(fmt::format("on '{}'", data.name));
  // A gather may widen bytes.
  const Argument* pointer = argumentOf(call, form.find(Role::Pointer));
  if (pointer != nullptr && form.movesBits && pointer->type->element != data.element)
    return doubt(fmt::format("on a '{}' and a '{}'", data.name, pointer->type->name));
  return std::nullopt;
}

Overload chooseOverload(std::string_view name, const std::vector<Argument>& arguments,
                        const Location& where) {
  std::vector<std::string> usages;
  std::optional<Overload> first;
  for (const Intrinsic& form : intrinsics()) {
    if (form.name != name) continue;
    if (std::optional<Match> matched = match(form, arguments)) {
      Overload call{&form, std::move(*matched)};
      if (suitsTypes(call)) return call;
      if (!first) first = std::move(call);
    }
    if (std::ranges::count(usages, form.usage()) == 0) usages.push_back(form.usage());
  }
  if (first) return std::move(*first);
  if (usages.empty()) throw Error(where, fmt::format("{} has no model", name));
  const auto isUnknown = [](const Argument& each) {
    return each.family != nullptr && each.option == nullptr;
  };
  if (std::ranges::any_of(arguments, isUnknown))
    throw NotConstant(where, fmt::format("the options of {} must be known at compile time", name));
  std::vector<std::string_view> given;
  for (const Argument& each : arguments)
    given.push_back(each.option != nullptr ? each.option->name : each.type->name);
  throw Error(where, fmt::format("no form of {} takes ({}); expected {}", name, fmt::join(given, ", "),
                                 fmt::join(usages, " or ")));
}

}  // namespace lanesmith::front::cce

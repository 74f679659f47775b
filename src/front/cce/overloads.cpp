#include "front/cce/overloads.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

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
    case Role::Option: return parameter.only.empty() || parameter.only == argument.option->name;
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
    if (parameter.is(Role::Register) && parameter.operand == 0 && form.lanes != Intrinsic::Lanes::Any &&
        ir::isUnsigned((*next)->type->element) != (form.lanes == Intrinsic::Lanes::Unsigned)) {
      return std::nullopt;
    }
    matched.push_back(isGiven ? *next : nullptr);
    if (isGiven) left.erase(next);
  }
  return left.empty() ? std::optional(matched) : std::nullopt;
}

}  // namespace

Overload chooseOverload(std::string_view name, const std::vector<Argument>& arguments,
                        const Location& where) {
  std::vector<std::string> usages;
  for (const Intrinsic& form : intrinsics()) {
    if (form.name != name) continue;
    if (std::optional<Match> matched = match(form, arguments)) return {&form, std::move(*matched)};
    if (std::ranges::count(usages, form.usage()) == 0) usages.push_back(form.usage());
  }
  if (usages.empty()) throw Error(where, fmt::format("{} has no model", name));
  std::vector<std::string_view> given;
  for (const Argument& each : arguments)
    given.push_back(each.option != nullptr ? each.option->name : each.type->name);
  throw Error(where, fmt::format("no form of {} takes ({}); expected {}", name, fmt::join(given, ", "),
                                 fmt::join(usages, " or ")));
}

}  // namespace lanesmith::front::cce

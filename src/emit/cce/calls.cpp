// Ops as calls of intrinsics.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/cce/printer.h"

namespace lanesmith::emit::cce {
namespace {

using front::cce::Intrinsic;
using front::cce::Parameter;
using Role = Parameter::Role;
constexpr int kNone = Parameter::kNone;

bool fits(const Intrinsic& form, const ir::Function& function, const ir::Op& op) {
  if (form.op != op.name || form.operandCount() != std::ssize(op.operands) ||
      form.resultCount() != std::ssize(op.results)) {
    return false;
  }
  const auto isImplied = [&](const ir::Attribute& each) {
    return std::ranges::count(form.attributes, each) > 0;
  };
  const auto isPassed = [&](const ir::Attribute& each) {
    return isImplied(each) || std::ranges::count(form.parameters, each.name, &Parameter::attribute) > 0;
  };
  const auto takesItsOperand = [&](const Parameter& each) {
    return each.operand == kNone ||
           each.is(Role::Register) == function.typeOf(op.operands[each.operand]).is(ir::Type::Kind::Register);
  };
  return std::ranges::all_of(op.attributes, isPassed) &&
         std::ranges::all_of(form.parameters, takesItsOperand) &&
         std::ranges::count_if(op.attributes, isImplied) == std::ssize(form.attributes);
}

/// What VPTO means where it leaves out an attribute that CCE needs.
std::string defaultSpelling(const ir::Function& function, const ir::Op& op, const std::string& attribute) {
  if (attribute == "position") return "LOWEST";
  if (attribute != "dist") return "";
  return op.name == "pto.vsts"
             ? fmt::format("NORM_B{}", std::min(ir::bits(function.typeOf(op.operands[0]).element), 32))
             : "NORM";
}

/// The vendor's loads and stores take a register and a pointer of one element type. This is the type to which
/// an argument is cast for that, in the way that keeps the meaning of the offset: VPTO scales it by the
/// register's element, and C++ by the pointer's.
std::optional<ir::Type> accessType(const ir::Function& function, const ir::Op& op,
                                   const Parameter& parameter) {
  const bool isPointer = parameter.is(Role::Pointer);
  if (op.name.starts_with("pto.vlds") && isPointer)
    return ir::Type::pointer(function.typeOf(op.results[0]).element);
  if (!op.name.starts_with("pto.vsts")) return std::nullopt;
  const ir::Element lanes = function.typeOf(op.operands[0]).element;
  const ir::Element held = function.typeOf(op.operands[op.name == "pto.vsts" ? 1 : 2]).element;
  if (function.language != ir::Language::Cce && ir::bytes(lanes) != ir::bytes(held)) {
    return isPointer ? std::optional(ir::Type::pointer(lanes)) : std::nullopt;
  }
  return parameter.is(Role::Register) ? std::optional(ir::Type::vreg(held)) : std::nullopt;
}

}  // namespace

std::optional<std::string> Printer::argument(const ir::Op& op, const Parameter& parameter) {
  if (parameter.result != kNone) {
    const ir::ValueId result = op.results[parameter.result];
    return parameter.operand == kNone ? declare(result) : takeOver(op.operands[parameter.operand], result);
  }
  if (parameter.is(Role::Zero)) return "0";
  if (parameter.is(Role::Mode)) return "MODE_ZEROING";
  if (!parameter.only.empty()) return parameter.only;
  if (parameter.is(Role::Option)) {
    // Only a stream of `vstur`s needs the count that `vsqz` can store.
    if (op.name == "pto.vsqz") return streamed_.contains(op.results[0]) ? "MODE_STORED" : "MODE_NO_STORED";
    const std::string spelling(
        op.text(parameter.attribute, defaultSpelling(function_, op, parameter.attribute)));
    if (spelling.empty() && parameter.isOptional) return std::nullopt;
    const front::cce::Option* option =
        parameter.operand == kNone
            ? parameter.family->spelled(spelling)
            : parameter.family->numbered((*this)[op.operands[parameter.operand]].literal.value_or(-1));
    if (option == nullptr)
      throw Error(op.location, fmt::format("this {} of {} has no CCE form", parameter.name, op.name));
    return option->name;
  }

  const Expression& value = (*this)[op.operands[parameter.operand]];
  if (parameter.is(Role::Packed)) {
    const auto field = [&](int operand) {
      return cast(withSign((*this)[op.operands[operand]], false), ir::Type::scalar(parameter.passed),
                  op.location);
    };
    const Expression high =
        infix(field(parameter.highOperand), "<<", integerLiteral(parameter.split, parameter.passed));
    return infix(high, "|", field(parameter.operand)).text;
  }
  if (const std::optional<ir::Type> type = accessType(function_, op, parameter))
    return cast(value, *type, op.location).text;
  // A negative constant reads better than its bits.
  if (parameter.is(Role::Lane) && value.literal && !ir::isUnsigned(function_.typeOf(op.results[0]).element)) {
    return withSign(value, true).text;
  }
  return value.text;
}

void Printer::call(const ir::Op& op) {
  const std::vector<Intrinsic>& table = front::cce::intrinsics();
  const auto form =
      std::ranges::find_if(table, [&](const Intrinsic& each) { return fits(each, function_, op); });
  if (form == table.end()) throw Error(op.location, fmt::format("this {} has no CCE form", op.name));
  std::vector<std::string> arguments;
  for (const Parameter& parameter : form->parameters) {
    if (std::optional<std::string> text = argument(op, parameter)) arguments.push_back(std::move(*text));
  }
  const std::string text = fmt::format("{}({})", form->name, fmt::join(arguments, ", "));
  if (form->returned) {
    declare(op.results[0], text);
  } else {
    line(text + ";");
  }
}

}  // namespace lanesmith::emit::cce

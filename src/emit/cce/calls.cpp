// Ops as calls of intrinsics.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/cce/overloads.h"
#include "emit/cce/printer.h"

namespace lanesmith::emit::cce {
namespace {

using front::cce::Intrinsic;
using front::cce::Parameter;
using Role = Parameter::Role;
constexpr int kNone = Parameter::kNone;

/// What VPTO means where it leaves out an attribute that CCE needs.
std::string_view defaultSpelling(const std::string& attribute) {
  return attribute == "position" ? "LOWEST" : attribute == "dist" ? "NORM" : "";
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
    const std::string spelling(op.text(parameter.attribute, defaultSpelling(parameter.attribute)));
    if (spelling.empty() && parameter.isOptional) return std::nullopt;
    const front::cce::Option* option =
        parameter.operand == kNone
            ? parameter.family->spelled(spelling)
            : parameter.family->numbered((*this)[op.operands[parameter.operand]].literal.value_or(-1));
    if (option == nullptr && parameter.isVariable)
      return fmt::format("({})({})", parameter.family->type, (*this)[op.operands[parameter.operand]].text);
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
  // A negative constant reads better than its bits.
  if (parameter.is(Role::Lane) && value.literal && !ir::isUnsigned(function_.typeOf(op.results[0]).element)) {
    return withSign(value, true).text;
  }
  return value.text;
}

void Printer::call(const ir::Op& op) {
  const Intrinsic* form = intrinsicFor(function_, op);
  if (form == nullptr) throw Error(op.location, fmt::format("this {} has no CCE form", op.name));
  std::vector<std::string> arguments;
  for (const Parameter& parameter : form->parameters) {
    std::optional<std::string> text = parameter.isPrinted ? argument(op, parameter) : std::nullopt;
    if (!text) continue;
    arguments.push_back(parameter.registerType.empty() ? std::move(*text)
                                                       : referenceTo(parameter.registerType, *text));
  }
  const std::string text = fmt::format("{}({})", form->name, fmt::join(arguments, ", "));
  if (form->returned) {
    declare(op.results[0], text);
  } else {
    line(text + ";");
  }
}

}  // namespace lanesmith::emit::cce

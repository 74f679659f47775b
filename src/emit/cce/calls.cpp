#include "emit/cce/calls.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/cce/overloads.h"
#include "ir/integers.h"

namespace lanesmith::emit::cce {
namespace {

using front::cce::Intrinsic;
using front::cce::Parameter;
using Role = Parameter::Role;
constexpr int kNone = Parameter::kNone;

/// A smaller number is no constant of the author's, but by chance.
constexpr int64_t kSmallestNamed = 3;
/// A larger unsigned number is most likely a pattern of bits.
constexpr int64_t kLargestDecimal = 1024;

/// What VPTO means where it leaves out an attribute that CCE needs.
std::string_view defaultSpelling(const std::string& attribute) {
  return attribute == "position" ? "LOWEST" : attribute == "dist" ? "NORM" : "";
}

ir::ValueId valueFor(const ir::Op& op, const Parameter& parameter) {
  return parameter.operand != kNone ? op.operands[parameter.operand] : op.results[parameter.result];
}

}  // namespace

Calls::Calls(const ClosedForms& forms, const Style& style, Variables& variables, Blocks& blocks)
    : forms_(forms), function_(forms.function()), style_(style), variables_(variables), blocks_(blocks) {
  ir::walk(function_.body, [&](const ir::Op& op) {
    if (op.name == "pto.vstur") streamed_.insert(variables.originOf(op.operands[1]));
  });
}

void Calls::leaveScope(bool hasBraces) {
  for (const auto& [fields, name] : traits_) {
    if (hasBraces) variables_.names().release(name);
  }
  traits_.clear();
}

std::string Calls::laneScalar(const ir::Op& op, ir::ValueId value) {
  const Expression scalar = variables_.valueOf(value);
  const ir::Element type = function_.typeOf(value).element;
  if (const ir::Op* maker = variables_.makerOf(value);
      maker != nullptr && maker->name == "arith.constant" && !ir::isInteger(type)) {
    const auto named = constants_.find({type, ir::wrap(maker->integer("value"), type)});
    return named != constants_.end() && !named->second.empty() ? named->second : scalar.text;
  }
  if (!scalar.literal) return scalar.text;
  // A negative constant reads better than its bits.
  const auto lanes =
      std::ranges::find_if(op.operands, [&](ir::ValueId each) { return isVector(function_.typeOf(each)); });
  const bool isUnsigned =
      ir::isUnsigned(function_.typeOf(lanes != op.operands.end() ? *lanes : op.results[0]).element);
  const Expression number = withSign(scalar, !isUnsigned);
  const auto named = constants_.find({ir::Element::Index, *number.literal});
  if (named != constants_.end() && !named->second.empty() && *number.literal >= kSmallestNamed)
    return named->second;
  return isUnsigned && *number.literal > kLargestDecimal ? fmt::format("{:#x}", *number.literal)
                                                         : number.text;
}

std::optional<std::string> Calls::argument(const ir::Op& op, const Parameter& parameter) {
  if (parameter.result != kNone) {
    const ir::ValueId result = op.results[parameter.result];
    return parameter.operand == kNone ? variables_.declare(result, {}, &op)
                                      : variables_.takeOver(op.operands[parameter.operand], result);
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
            : parameter.family->numbered(
                  variables_.valueOf(op.operands[parameter.operand]).literal.value_or(-1));
    if (option == nullptr && parameter.isVariable)
      return fmt::format("({})({})", parameter.family->type,
                         variables_.valueOf(op.operands[parameter.operand]).text);
    if (option == nullptr)
      throw Error(op.location, fmt::format("this {} of {} has no CCE form", parameter.name, op.name));
    return option->name;
  }

  const ir::ValueId operand = op.operands[parameter.operand];
  if (parameter.is(Role::Packed)) {
    const auto field = [&](ir::ValueId value) {
      return cast(withSign(variables_.typed(value), false), ir::Type::scalar(parameter.passed), op.location);
    };
    const Expression high = infix(field(op.operands[parameter.highOperand]), "<<",
                                  integerLiteral(parameter.split, parameter.passed));
    return field(operand).literal == 0 ? high.text : infix(high, "|", field(operand)).text;
  }
  return parameter.is(Role::Lane) || parameter.name == "count"
             ? laneScalar(op, operand)
             : variables_.valueOf(operand, parameter.name).text;
}

/// An intrinsic takes a pointer and an offset, and the API takes their sum.
void Calls::addressWords(const ir::Op& op, const Intrinsic& form, ApiCall& call) {
  const Parameter* pointer = form.find(Role::Pointer);
  if (pointer == nullptr || !call.words.contains(pointer->name)) return;
  std::string& start = call.words[pointer->name];
  if (pointer->result != kNone) {
    call.words["cursor"] = start;
    return;
  }
  const ir::ValueId value = op.operands[pointer->operand];
  const ir::Type type = variableType(function_.typeOf(value));
  Expression address = variables_.valueOf(value);
  const auto offset = std::ranges::find(form.parameters, "offset", &Parameter::name);
  if (offset != form.parameters.end() && call.words.at("offset") != "0") {
    const Expression base = offset->inBytes ? cast(address, ir::Type::pointer(ir::Element::U8), {}) : address;
    const std::string step =
        withSign(variables_.valueOf(op.operands[offset->operand]), true).within(Expression::Binding::Product);
    address = cast({base.text + " + " + step, base.type, Expression::Binding::Sum}, type, {});
  } else if (offset != form.parameters.end() && !offset->inBytes && forms_.of(value) != nullptr) {
    const Scalars::Address parts = variables_.scalars().address(*forms_.of(value), type);
    start = parts.base.text;
    if (!parts.offset.empty()) call.words["offset"] = parts.offset;
  }
  call.words["address"] = address.text;
  const bool keepsPointer =
      op.name == "pto.vstas" && variables_.hasVariable(value) && isIdentifier(address.text);
  call.copyAddress = [this, address, keepsPointer] {
    if (keepsPointer) return address.text;
    const std::string name = variables_.names().fresh(
        Stem{dataBehind(subjectOf(address.text.substr(0, address.text.find(" + ")))), "cursor"}.joined());
    blocks_.line(fmt::format("{} {} = {};", typeName(address.type, {}), name, address.text));
    return name;
  };
  // The API has no step for blocks, unless it moves its pointer.
  if (const Parameter* packed = form.find(Role::Packed);
      packed != nullptr && variables_.valueOf(op.operands[packed->operand]).literal == 0)
    call.words["stride"] = variables_.valueOf(op.operands[packed->highOperand], "stride").text;
}

/// `T` is the element of the first register, and `U` that of the first one that is only read.
void Calls::typeWords(const ir::Op& op, const Intrinsic& form, ApiCall& call) {
  for (const Parameter& each : form.parameters) {
    if (!each.is(Role::Register)) continue;
    const ir::Element element = function_.typeOf(valueFor(op, each)).element;
    const std::string name =
        each.registerType.empty() ? typeName(ir::Type::scalar(element), op.location) : "int4x2_t";
    call.takesRegisters = true;
    call.words.try_emplace("T", name);
    if (each.result == kNone) call.words.try_emplace("U", name);
    const auto dist = call.words.find("DIST");
    if (dist != call.words.end() && dist->second == fmt::format("NORM_B{}", ir::bits(element)))
      dist->second = "NORM";
  }
  if (form.laneBytes == 0) return;
  // A mask is made for the type of some register of that width.
  const auto isOfWidth = [&](const ir::ValueInfo& each) {
    return each.type.is(ir::Type::Kind::Register) && ir::bytes(each.type.element) == form.laneBytes &&
           form.laneBytes > 1 && variables_.isUsed(static_cast<ir::ValueId>(&each - function_.values.data()));
  };
  const auto sample = std::ranges::find_if(function_.values, isOfWidth);
  const ir::Element lanes = sample != function_.values.end()
                                ? sample->type.element
                                : ir::integerOf(8 * form.laneBytes, ir::Sign::Unsigned);
  call.words["lanes"] = typeName(ir::Type::scalar(lanes), op.location);
}

std::string Calls::castTrait(const std::string& stem, const std::string& fields) {
  if (const auto found = traits_.find(fields); found != traits_.end() && blocks_.inScope())
    return found->second;
  const std::string name = traits_[fields] = variables_.names().fresh(stem);
  blocks_.addTrait(
      fmt::format("static constexpr {} {} = {{{}}};", style_.qualified("CastTrait"), name, fields));
  return name;
}

void Calls::print(const ir::Op& op) {
  const Intrinsic* form = intrinsicFor(function_, op);
  if (form == nullptr) throw Error(op.location, fmt::format("this {} has no CCE form", op.name));
  blocks_.commentAbove(op.location);

  ApiCall call{form->name};
  std::vector<std::optional<std::string>> texts(form->parameters.size());
  // A copy for an operand that is overwritten must not take the variable that a result has just been given.
  for (const bool isDestination : {false, true}) {
    for (size_t i = 0; i < texts.size(); ++i) {
      const Parameter& each = form->parameters[i];
      if (!each.isPrinted || (each.result != kNone && each.operand == kNone) != isDestination) continue;
      texts[i] = argument(op, each);
      if (texts[i] && !each.registerType.empty()) texts[i] = referenceTo(each.registerType, *texts[i]);
      if (texts[i] && !each.name.empty()) call.words[each.name] = *texts[i];
    }
  }
  if (blocks_.inScope() || style_.isAscendC()) addressWords(op, *form, call);
  std::optional<std::string> text;
  if (style_.isAscendC()) {
    typeWords(op, *form, call);
    call.trait = [this](const std::string& stem, const std::string& fields) {
      return castTrait(stem, fields);
    };
    text = spell(call, style_);
  }
  if (!text) {
    std::vector<std::string> arguments;
    for (size_t i = 0; i < texts.size(); ++i) {
      const Parameter& each = form->parameters[i];
      const bool isSplit = each.is(Role::Pointer) || each.name == "offset";
      if (texts[i]) arguments.push_back(isSplit ? call.words.at(each.name) : *texts[i]);
    }
    text = fmt::format("{}({})", form->name, fmt::join(arguments, ", "));
  }
  if (form->returned) {
    variables_.declare(op.results[0], *text, &op);
  } else {
    blocks_.line(*text + ";");
  }
  blocks_.commentBeside(op.location);
}

}  // namespace lanesmith::emit::cce

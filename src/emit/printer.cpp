#include "emit/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/op_kind.h"
#include "ir/views.h"

namespace lanesmith::emit {
namespace {

/// A name for a result that has none: `c64`, `c0_i32`, or the op's own.
std::string nameHint(const ir::Function& function, const ir::Op& op) {
  if (op.name != "arith.constant") {
    const std::string_view words = ir::mnemonicOf(op.name);
    const bool isCast = ir::isA(op.name, ir::OpKind::IndexCast, ir::OpKind::Relabelling, ir::OpKind::Bitcast);
    return std::string(words.substr(words.find_last_of(isCast ? "._" : ".") + 1));
  }
  const ir::Type& type = function.typeOf(op.results.front());
  if (!type.is(ir::Type::Kind::Scalar) || !ir::isInteger(type.element)) return "cst";
  const int64_t value = op.integer("value");
  if (type.element == ir::Element::I1) return value != 0 ? "true" : "false";
  return type.element == ir::Element::Index ? fmt::format("c{}", value)
                                            : fmt::format("c{}_{}", value, ir::spelling(type));
}

std::string list(const std::vector<std::string>& items) { return fmt::format("{}", fmt::join(items, ", ")); }

}  // namespace

Printer::Printer(const ir::Function& function, ValueNames& names, Form form, TypeSpelling typeOf)
    : function_(function), names_(names), form_(form), typeOf_(std::move(typeOf)) {
  if (!typeOf_) typeOf_ = [&function](ir::ValueId value) { return ir::spelling(function.typeOf(value)); };
}

SpelledOp Printer::spell(const ir::Op& op) {
  SpelledOp spelled{op};
  for (const ir::ValueId operand : op.operands) {
    spelled.operands.push_back(names_.of(operand));
    spelled.operandTypes.push_back(typeOf_(operand));
  }
  for (const ir::ValueId result : op.results) spelled.resultTypes.push_back(typeOf_(result));
  if (!op.results.empty()) spelled.result = function_.typeOf(op.results.front());
  return spelled;
}

std::string Printer::op(const ir::Op& op, const std::string& indent) {
  const std::string results =
      op.results.empty() ? "" : names_.definition(op.results, nameHint(function_, op)) + " = ";
  if (op.regions.empty()) return results + opText(spell(op), form_);
  return results + (form_ == Form::Generic ? genericWithRegions(op, indent) : withRegions(op, indent));
}

std::string Printer::arguments(const ir::Region& region) {
  std::vector<std::string> typed;
  typed.reserve(region.arguments.size());
  for (const ir::ValueId argument : region.arguments) {
    typed.push_back(fmt::format("{}: {}", names_.of(argument, "arg"), typeOf_(argument)));
  }
  return list(typed);
}

std::string Printer::region(const ir::Region& region, bool labelled, std::string_view terminator,
                            const std::string& indent) {
  const std::string inner = indent + "  ";
  std::string text = "{\n";
  if (labelled && !region.arguments.empty()) {
    text += fmt::format("{}^bb0({}):\n", indent, arguments(region));
  } else if (labelled && region.ops.empty() && terminator.empty()) {
    text += indent + "^bb0:\n";
  }
  for (const ir::Op& nested : region.ops) text += inner + op(nested, inner) + '\n';
  if (!terminator.empty() && (region.ops.empty() || region.ops.back().name != terminator)) {
    text += inner + op({std::string(terminator)}, inner) + '\n';
  }
  return text + indent + '}';
}

std::string Printer::assignments(const ir::Op& op, size_t firstOperand, size_t firstArgument) {
  std::vector<std::string> pairs;
  for (size_t i = 0; firstOperand + i < op.operands.size(); ++i) {
    const std::string& argument = names_.of(op.regions.front().arguments[firstArgument + i], "carried");
    pairs.push_back(fmt::format("{} = {}", argument, names_.of(op.operands[firstOperand + i])));
  }
  return list(pairs);
}

std::string Printer::withRegions(const ir::Op& op, const std::string& indent) {
  const SpelledOp spelled = spell(op);
  const std::string results = op.results.empty() ? "" : fmt::format(" -> ({})", list(spelled.resultTypes));
  const ir::Region& first = op.regions.front();
  std::string text = op.name;
  if (ir::isFor(op)) {
    text += fmt::format(" {} = {} to {} step {}", names_.of(first.arguments.front(), "i"),
                        spelled.operands[0], spelled.operands[1], spelled.operands[2]);
    if (!op.results.empty()) text += fmt::format(" iter_args({}){}", assignments(op, 3, 1), results);
    if (spelled.operandTypes[0] != "index") text += " : " + spelled.operandTypes[0];
  } else if (ir::isIf(op)) {
    text += fmt::format(" {}{}", spelled.operands[0], results);
  } else if (ir::isWhile(op)) {
    text += fmt::format(" ({}){}", assignments(op, 0, 0), signatureText(spelled));
  }
  text += ' ' + region(first, ir::isVectorScope(op) && first.ops.empty(), {}, indent);
  if (ir::isWhile(op)) return text + " do " + region(op.regions[1], true, "scf.yield", indent);
  if (ir::isIf(op) && !op.regions[1].ops.empty()) text += " else " + region(op.regions[1], false, {}, indent);
  return text;
}

std::string Printer::genericWithRegions(const ir::Op& op, const std::string& indent) {
  const SpelledOp spelled = spell(op);
  std::vector<std::string> regions;
  for (const ir::Region& nested : op.regions) {
    const bool endsItself = ir::isVectorScope(op) || (ir::isWhile(op) && regions.empty());
    regions.push_back(region(nested, true, endsItself ? "" : "scf.yield", indent));
  }
  return fmt::format("\"{}\"({}) ({}){}", op.name, list(spelled.operands), list(regions),
                     signatureText(spelled));
}

std::string Printer::body(bool labelled, const std::string& indent) {
  return region(function_.body, labelled, "func.return", indent);
}

std::string Printer::function(const std::vector<std::string>& attributes, const std::string& indent) {
  // Named first, so that no other value takes an argument's name.
  const std::string typedArguments = arguments(function_.body);
  std::vector<std::string> results;
  if (!function_.resultTypes.empty()) {
    for (const ir::ValueId result : function_.body.ops.back().operands) results.push_back(typeOf_(result));
  }
  const std::string resultList = results.size() == 1 ? results.front() : "(" + list(results) + ")";
  const std::string dictionary = attributes.empty() ? "" : fmt::format(" {{{}}}", list(attributes));
  if (form_ == Form::Generic) {
    std::vector<std::string> inputs;
    for (const ir::ValueId argument : function_.body.arguments) inputs.push_back(typeOf_(argument));
    return fmt::format(
        "\"func.func\"() <{{function_type = ({}) -> {}, sym_name = \"{}\"}}> ({}){} : () -> ()", list(inputs),
        resultList, function_.name, body(true, indent), dictionary);
  }
  const std::string header = fmt::format("func.func {}({}){}{}{} ", symbol(function_.name), typedArguments,
                                         results.empty() ? "" : " -> " + resultList,
                                         attributes.empty() ? "" : " attributes", dictionary);
  return header + body(false, indent);
}

}  // namespace lanesmith::emit

#include "emit/cce/printer.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/cce.h"
#include "emit/cce/expand.h"
#include "emit/cce/overloads.h"

namespace lanesmith::emit {
namespace cce {
namespace {

using Kind = ir::Type::Kind;

/// An expression longer than this gets a name even if it is used once.
constexpr size_t kInlineLength = 48;

/// Bit 60 decides whether a conversion obeys its RS option, and how f16 arithmetic overflows.
bool dependsOnCtrl(const ir::Function& function) {
  static const std::set<std::string_view> kMoves{"pto.vlds",   "pto.vldsx2",  "pto.vldus", "pto.vbitcast",
                                                 "pto.vcvt",   "pto.vor",     "pto.vsel",  "pto.vselr",
                                                 "pto.vintlv", "pto.vdintlv", "pto.vbr",   "pto.vdup"};
  bool depends = false;
  ir::walk(function.body, [&](const ir::Op& op) {
    const bool givesHalves =
        !op.results.empty() && function.typeOf(op.results[0]) == ir::Type::vreg(ir::Element::F16);
    depends |= op.find("sat") != nullptr || op.name == "pto.get_ctrl" || op.name == "pto.vmulscvt" ||
               (givesHalves && op.regions.empty() && !kMoves.contains(op.name));
  });
  return depends;
}

}  // namespace

Printer::Printer(const ir::Function& function) : function_(function), slots_(function.values.size()) {
  countUses(function.body);
  std::vector<const ir::Op*> casts;
  ir::walk(function.body, [&](const ir::Op& op) {
    if (op.isBitcast()) casts.push_back(&op);
  });
  for (auto cast = casts.rbegin(); cast != casts.rend(); ++cast) {
    if (streamed_.contains((*cast)->results[0])) streamed_.insert((*cast)->operands[0]);
  }
}

void Printer::countUses(const ir::Region& region) {
  for (const ir::ValueId argument : region.arguments) slots_[argument].home = &region;
  for (const ir::Op& op : region.ops) {
    for (const ir::ValueId operand : op.operands) {
      // C++ writes each operand of a minimum or a maximum twice.
      slots_[operand].uses += op.name.starts_with("arith.min") || op.name.starts_with("arith.max") ? 2 : 1;
      slots_[operand].isComputedOn |= !op.name.starts_with("pto.");
      slots_[operand].isUsedInside |= slots_[operand].home != &region;
    }
    if (op.name == "pto.vstur") streamed_.insert(op.operands[1]);
    for (const ir::Region& nested : op.regions) countUses(nested);
    for (size_t i = 0; i < op.results.size(); ++i) {
      slots_[op.results[i]].home = &region;
      slots_[op.results[i]].maker = &op;
      slots_[op.results[i]].stem = resultStem(op, i);
    }
    if (op.name == "scf.for") slots_[op.regions[0].arguments[0]].stem = "at";
  }
}

std::string Printer::stemOf(ir::ValueId value) const {
  const ir::Type& type = function_.typeOf(value);
  const std::string& name = function_.values[value].name;
  if (!name.empty() && std::isalpha(static_cast<unsigned char>(name.front())) != 0) return name;
  if (!slots_[value].stem.empty()) return slots_[value].stem;
  return type.is(Kind::Register)  ? "v"
         : type.is(Kind::Mask)    ? "mask"
         : type.is(Kind::Pointer) ? "p"
         : type.is(Kind::Align)   ? "align"
                                  : "n";
}

std::string Printer::declare(ir::ValueId value, const std::string& initializer) {
  const ir::Type type = variableType(function_.typeOf(value));
  const std::string name = names_.fresh(stemOf(value));
  const std::string spelled = typeName(type, function_.location);
  if (!initializer.empty()) {
    line(fmt::format("{} {} = {};", spelled, name, initializer));
  } else if (type.is(Kind::Pointer) || type.is(Kind::Scalar)) {
    line(fmt::format("{} {};", spelled, name));
  } else {
    blocks_.back().registers[spelled].push_back(name);
  }
  slots_[value].expression = {name, type};
  slots_[value].isVariable = true;
  return name;
}

std::string Printer::takeOver(ir::ValueId from, ir::ValueId to) {
  const Slot& source = slots_[from];
  if (!source.isVariable || source.uses > 1 || source.isUsedInside)
    return declare(to, source.expression.text);
  slots_[to].expression = source.expression;
  slots_[to].isVariable = true;
  return source.expression.text;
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

void Printer::closeBlock(const std::string& head) {
  constexpr size_t kLineLength = 90;
  const Block block = std::move(blocks_.back());
  blocks_.pop_back();
  if (head == "else") {
    blocks_.back().lines.back() += " else {";
  } else {
    line(head.empty() ? "{" : head + " {");
  }
  for (const auto& [type, names] : block.registers) {
    for (size_t i = 0; i < names.size();) {
      std::string list = names[i++];
      while (i < names.size() && list.size() < kLineLength - type.size()) list += ", " + names[i++];
      line(fmt::format("  {} {};", type, list));
    }
  }
  for (const std::string& each : block.lines) line("  " + each);
  line("}");
}

void Printer::statements(const ir::Region& region) {
  for (const ir::Op& op : region.ops) {
    if (op.name != "scf.yield" && op.name != "scf.condition" && op.name != "func.return") statement(op);
  }
}

void Printer::statement(const ir::Op& op) {
  if (op.name == "scf.for") return countedLoop(op);
  if (op.name == "scf.while") return whileLoop(op);
  if (op.name == "scf.if") return branch(op);
  if (op.name == "pto.vecscope") return vectorScope(op);
  // It only marks the inputs on which the loop before it would never have ended.
  if (op.name == "cf.assert") return;
  if (op.name == "lanesmith.undef" || op.name == "pto.init_align") {
    // To copy a scalar that was never set is undefined in C++, and any value will do.
    const ir::Type& type = function_.typeOf(op.results[0]);
    declare(op.results[0], type.is(Kind::Scalar) || type.is(Kind::Pointer) ? "{}" : "");
    return;
  }

  std::vector<Expression> operands;
  for (const ir::ValueId operand : op.operands) operands.push_back((*this)[operand]);
  if (op.name == "pto.load" || op.name == "pto.load_scalar" || op.name == "pto.store" ||
      op.name == "pto.store_scalar") {
    const std::string element =
        fmt::format("{}[{}]",
                    operands[0].text.starts_with('(') || operands[0].binding != Expression::Binding::Tight
                        ? "(" + operands[0].text + ")"
                        : operands[0].text,
                    operands[1].text);
    if (op.results.empty()) return line(fmt::format("{} = {};", element, operands[2].text));
    declare(op.results[0], element);
    return;
  }
  // The intrinsics take 32-bit offsets, and a vector scope should hold no wider integer.
  if (op.name == "arith.index_cast" && ir::bits(operands[0].type.element) == 32 &&
      !slots_[op.results[0]].isComputedOn)
    return define(op.results[0], withSign(operands[0], true), false);
  const std::optional<Expression> value =
      op.results.size() == 1 ? expressionOf(op, operands, function_.typeOf(op.results[0])) : std::nullopt;
  if (!value) return call(op);
  const bool isAlias =
      op.name.ends_with("bitcast") || (operands.size() == 1 && value->text == operands[0].text &&
                                       value->binding == Expression::Binding::Tight);
  define(op.results[0], *value, operands.empty() || value->literal || isAlias);
}

std::string Printer::parameter(ir::ValueId argument) {
  ir::Type type = function_.typeOf(argument);
  const std::string spelled = typeName(type, function_.location);
  const bool isSigned = type.is(Kind::Scalar) && ir::isInteger(type.element) && !ir::isUnsigned(type.element);
  type = variableType(type);
  if (isSigned) type = withSign({"", type}, true).type;
  slots_[argument].expression = {names_.fresh(stemOf(argument)), type};
  return spelled + " " + (*this)[argument].text;
}

void Printer::functionBody() {
  if (function_.resultTypes.size() > 1)
    throw Error(function_.location, "a function with several results has no CCE form");
  std::string savedCtrl;
  if (function_.language != ir::Language::Cce && dependsOnCtrl(function_)) {
    savedCtrl = names_.fresh("ctrl");
    line("// Each instruction decides its own saturation only while CTRL bit 60 is clear.");
    line(fmt::format("const uint64_t {} = get_ctrl();", savedCtrl));
    line(fmt::format("set_ctrl(sbitset0({}, 60));", savedCtrl));
  }
  statements(function_.body);
  if (!savedCtrl.empty()) line(fmt::format("set_ctrl({});", savedCtrl));
  if (!function_.resultTypes.empty())
    line(fmt::format("return {};", (*this)[function_.body.ops.back().operands[0]].text));
}

std::string Printer::print() && {
  const std::string name = names_.fresh(function_.name);
  std::vector<std::string> parameters;
  bool isEntry = false;
  for (const ir::ValueId argument : function_.body.arguments) {
    parameters.push_back(parameter(argument));
    isEntry |= isPointer(function_.typeOf(argument)) && function_.typeOf(argument).space == ir::Space::Global;
  }
  openBlock();
  openBlock();
  functionBody();
  const bool returns = !function_.resultTypes.empty();
  closeBlock(fmt::format("{}__aicore__ {} {}({})", isEntry ? "__global__ " : "",
                         returns ? typeName(function_.resultTypes[0], function_.location) : "void", name,
                         fmt::join(parameters, ", ")));
  const uint64_t ctrl = function_.language == ir::Language::Cce ? function_.entryCtrl : ir::kLaunchCtrl;
  return fmt::format("// Assumes {} on entry.\n{}\n",
                     ctrl == ir::kLaunchCtrl ? "the default CTRL value" : fmt::format("CTRL = {:#x}", ctrl),
                     fmt::join(blocks_.back().lines, "\n"));
}

}  // namespace cce

std::string printCce(const ir::Function& function) {
  const ir::Function expanded = cce::fitOverloads(cce::expandShorthand(function));
  return cce::Printer(expanded).print();
}

}  // namespace lanesmith::emit

#include "emit/cce/printer.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "front/cce/markers.h"
#include "ir/op_kind.h"
#include "ir/views.h"
#include "support/text.h"

namespace lanesmith::emit {
namespace cce {
namespace {

using Kind = ir::Type::Kind;

constexpr size_t kDeclarationLength = 90;
constexpr std::string_view kInclude = "#include \"kernel_operator.h\"\n";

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

/// Whether a parameter in `head` is spelt as `declaration`, apart from white space and a `const` of its own.
bool declares(std::string_view head, std::string declaration) {
  const bool isPointer = declaration.find('*') != std::string::npos;
  std::string all = replaceWords(head, {{"const", isPointer ? "const" : ""}, {"__local_mem__", "__ubuf__"}});
  declaration = replaceWords(declaration, {{"__local_mem__", "__ubuf__"}});
  const auto isSpace = [](unsigned char c) { return std::isspace(c) != 0; };
  std::erase_if(all, isSpace);
  std::erase_if(declaration, isSpace);
  std::ranges::replace_if(all, [](char c) { return c == '(' || c == ')'; }, ',');
  return all.find(',' + declaration + ',') != std::string::npos;
}

}  // namespace

Printer::Printer(const isa::Isa& isa, const ir::Function& function, Style style, Comments comments)
    : isa_(isa),
      forms_(isa, function),
      function_(forms_.function()),
      lifetimes_(function_),
      style_(std::move(style)),
      comments_(std::move(comments)),
      slots_(function_.values.size()) {
  countUses(function_.body);
}

void Printer::countUses(const ir::Region& region) {
  for (const ir::ValueId argument : region.arguments) slots_[argument].home = &region;
  for (const ir::Op& op : region.ops) {
    for (const ir::ValueId operand : op.operands) {
      // C++ writes each operand of a minimum or a maximum twice.
      slots_[operand].uses +=
          ir::isA(op.name, ir::OpKind::Minimum) || ir::isA(op.name, ir::OpKind::Maximum) ? 2 : 1;
      slots_[operand].isUsedInside |= slots_[operand].home != &region || ir::isVectorScope(op);
    }
    if (op.name == "pto.vstur") streamed_.insert(lifetimes_.originOf(op.operands[1]));
    for (const ir::Region& nested : op.regions) countUses(nested);
    for (size_t i = 0; i < op.results.size(); ++i) {
      slots_[op.results[i]].home = &region;
      slots_[op.results[i]].maker = &op;
      slots_[op.results[i]].stem.role = roleOf(function_, op, i);
    }
  }
}

Lines Printer::takeBlock() {
  Block block = std::move(blocks_.back());
  blocks_.pop_back();
  Lines all = std::move(block.traits);
  for (const auto& [type, names] : block.registers) {
    const size_t first = all.size();
    for (const std::string& name : names) {
      std::string comment = comments_.besideDeclarationOf(name);
      const bool joins = all.size() > first && comment.empty() && all.back().comment.empty() &&
                         style_.respell(all.back().code).size() + name.size() < kDeclarationLength;
      if (joins) {
        all.back().code.insert(all.back().code.size() - 1, ", " + name);
      } else {
        all.push_back({fmt::format("{} {};", type, name), std::move(comment)});
      }
    }
  }
  std::ranges::move(block.lines, std::back_inserter(all));
  return all;
}

void Printer::closeBlock(const std::string& head) {
  Lines inner = takeBlock();
  if (head == "else") {
    blocks_.back().lines.back().code += " else {";
  } else if (head == "__VEC_SCOPE__" && style_.scopeBraceHasOwnLine()) {
    line(head);
    line("{");
  } else {
    line(head + " {");
  }
  for (Line& each : inner) {
    ++each.depth;
    blocks_.back().lines.push_back(std::move(each));
  }
  line("}");
}

void Printer::statements(const ir::Region& region) {
  for (const ir::Op& op : ir::statementsOf(region)) {
    now_ = lifetimes_.timeOf(op);
    statement(op);
  }
}

void Printer::statement(const ir::Op& op) {
  if (ir::isFor(op)) return countedLoop(op);
  if (ir::isWhile(op)) return whileLoop(op);
  if (ir::isIf(op)) return branch(op);
  if (ir::isVectorScope(op)) return vectorScope(op);
  if (op.results.size() == 1 && forms_.of(op.results[0]) != nullptr) return;
  if (op.name == "lanesmith.undef" || op.name == "pto.init_align") {
    // To copy a scalar that was never set is undefined in C++, and any value will do.
    const ir::Type& type = function_.typeOf(op.results[0]);
    declareOwn(op.results[0], type.is(Kind::Scalar) || type.is(Kind::Pointer) ? "{}" : "");
    return;
  }
  inheritSubject(op);
  const bool accessesScalar = op.name == "pto.load" || op.name == "pto.load_scalar" ||
                              op.name == "pto.store" || op.name == "pto.store_scalar";
  const bool computes = op.name.starts_with("arith.") || op.name.starts_with("builtin.") || op.isBitcast() ||
                        op.name == "pto.addptr" || op.name == "pto.castptr";
  if (!accessesScalar && !computes) return call(op);

  std::vector<Expression> operands;
  for (const ir::ValueId operand : op.operands)
    operands.push_back(op.name.starts_with("pto.") ? valueOf(operand) : typed(operand));
  if (computes) return compute(op, operands);
  const bool isBare = !operands[0].text.starts_with('(') && operands[0].binding == Expression::Binding::Tight;
  const std::string element =
      fmt::format("{}[{}]", isBare ? operands[0].text : "(" + operands[0].text + ")", operands[1].text);
  if (op.results.empty()) return line(fmt::format("{} = {};", element, operands[2].text));
  declare(op.results[0], element);
}

void Printer::compute(const ir::Op& op, std::span<const Expression> operands) {
  const ir::ValueId result = op.results[0];
  const std::optional<Expression> value = expressionOf(op, operands, function_.typeOf(result));
  if (!value) throw Error(op.location, fmt::format("this {} has no CCE form", op.name));
  const bool isAlias =
      ir::isA(op.name, ir::OpKind::Bitcast) || (operands.size() == 1 && value->text == operands[0].text &&
                                                value->binding == Expression::Binding::Tight);
  define(result, *value, operands.empty() || value->literal || isAlias);
}

std::string Printer::parameter(ir::ValueId argument) {
  ir::Type type = function_.typeOf(argument);
  const std::string spelled = typeName(type, function_.location);
  const bool isSigned = type.is(Kind::Scalar) && ir::isInteger(type.element) && !ir::isUnsigned(type.element);
  type = variableType(type);
  if (isSigned) type = withSign({"", type}, true).type;
  slots_[argument].expression = {names_.fresh(stemOf(argument)), type};
  return spelled + " " + slots_[argument].expression.text;
}

void Printer::functionBody() {
  if (function_.resultTypes.size() > 1)
    throw Error(function_.location, "a function with several results has no CCE form");
  std::string restore;
  if (function_.language != ir::Language::Cce && dependsOnCtrl(function_)) {
    const std::string saved = names_.fresh("ctrl");
    blocks_.back().lines.push_back(
        {"", "// Each instruction decides its own saturation only while CTRL bit 60 is clear."});
    if (style_.isAscendC()) {
      line(fmt::format("const int64_t {} = {}<60, 60>();", saved, style_.qualified("GetCtrlSpr")));
      line(fmt::format("{}<60, 60>(0);", style_.qualified("SetCtrlSpr")));
      restore = fmt::format("{}<60, 60>({});", style_.qualified("SetCtrlSpr"), saved);
    } else {
      line(fmt::format("const uint64_t {} = get_ctrl();", saved));
      line(fmt::format("set_ctrl(sbitset0({}, 60));", saved));
      restore = fmt::format("set_ctrl({});", saved);
    }
  }
  statements(function_.body);
  if (!restore.empty()) line(restore);
  if (!function_.resultTypes.empty())
    line(fmt::format("return {};", valueOf(function_.body.ops.back().operands[0]).text));
}

Lines Printer::finish() {
  Lines all = takeBlock();
  for (Line& each : all) each.code = style_.respell(each.code);
  return all;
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
  return fmt::format("{}// Assumes {} on entry.\n{}\n",
                     style_.isAscendC() ? fmt::format("{}\nusing namespace AscendC;\n\n", kInclude) : "",
                     ctrl == ir::kLaunchCtrl ? "the default CTRL value" : fmt::format("CTRL = {:#x}", ctrl),
                     style_.render(finish(), ""));
}

Lines Printer::printBody(std::string_view head) && {
  opensVectorScopes_ = std::ranges::count(function_.markers, front::cce::kRunsInVectorScope) == 0;
  openBlock();
  std::vector<ir::ValueId> converted;
  for (const ir::ValueId argument : function_.body.arguments) {
    if (!declares(head, style_.respell(parameter(argument))) && slots_[argument].uses > 0)
      converted.push_back(argument);
  }
  // The code is printed for our own spelling of each type, and the head may have `void*` or an enumeration.
  for (const ir::ValueId argument : converted) {
    line(fmt::format("{} = ({}){};", parameter(argument),
                     typeName(function_.typeOf(argument), function_.location),
                     function_.values[argument].name));
  }
  functionBody();
  return finish();
}

}  // namespace cce

std::string printCce(const isa::Isa& isa, const ir::Function& function, Dialect dialect) {
  return cce::Printer(isa, function, cce::Style(dialect)).print();
}

Dialect dialectOf(std::string_view text) {
  const cce::Words words = cce::wordsIn(text);
  const bool callsIntrinsics = words.contains("vlds") || words.contains("vsts");
  const bool hasRegisters = words.contains("RegTensor") || words.contains("MaskReg");
  const bool namesApi = words.contains("MicroAPI") || words.contains("Reg");
  return namesApi || (hasRegisters && !callsIntrinsics) ? Dialect::AscendC : Dialect::Cce;
}

std::string withHeader(std::string text, std::string_view original, Dialect dialect) {
  if (dialect == Dialect::AscendC && dialectOf(original) != dialect &&
      original.find("kernel_operator.h") == std::string_view::npos)
    text.insert(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0, cce::kInclude);
  return text;
}

}  // namespace lanesmith::emit

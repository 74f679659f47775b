#include "emit/cce/printer.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/cce/statements.h"
#include "front/cce/markers.h"
#include "ir/op_kind.h"
#include "ir/scopes.h"
#include "ir/views.h"
#include "support/text.h"

namespace lanesmith::emit {
namespace cce {
namespace {

using Kind = ir::Type::Kind;

constexpr std::string_view kInclude = "#include \"kernel_operator.h\"\n";

/// Bit 60 decides whether a conversion obeys its RS option, and how f16 arithmetic overflows.
bool dependsOnCtrl(const ir::Function& function) {
  bool depends = false;
  ir::walk(function.body, [&](const ir::Op& op) {
    const bool givesHalves =
        !op.results.empty() && function.typeOf(op.results[0]) == ir::Type::vreg(ir::Element::F16);
    depends |= op.find("sat") != nullptr || ir::isA(op.name, ir::OpKind::CtrlReader) ||
               (givesHalves && op.regions.empty() && !ir::isA(op.name, ir::OpKind::Move));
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
      style_(std::move(style)),
      blocks_(style_, std::move(comments)),
      variables_(forms_, blocks_) {}

std::string Printer::parameter(ir::ValueId argument) {
  ir::Type type = function_.typeOf(argument);
  const std::string spelled = typeName(type, function_.location);
  const bool isSigned = type.is(Kind::Scalar) && ir::isInteger(type.element) && !ir::isUnsigned(type.element);
  type = variableType(type);
  if (isSigned) type = withSign({"", type}, true).type;
  variables_.bind(argument, {variables_.names().fresh(variables_.stemOf(argument)), type});
  return spelled + " " + variables_.holderOf(argument).text;
}

void Printer::functionBody(bool opensVectorScopes) {
  if (function_.resultTypes.size() > 1)
    throw Error(function_.location, "a function with several results has no CCE form");
  std::string restore;
  if (function_.language != ir::Language::Cce && dependsOnCtrl(function_)) {
    const std::string saved = variables_.names().fresh("ctrl");
    blocks_.comment("// Each instruction decides its own saturation only while CTRL bit 60 is clear.");
    if (style_.isAscendC()) {
      blocks_.line(fmt::format("const int64_t {} = {}<60, 60>();", saved, style_.qualified("GetCtrlSpr")));
      blocks_.line(fmt::format("{}<60, 60>(0);", style_.qualified("SetCtrlSpr")));
      restore = fmt::format("{}<60, 60>({});", style_.qualified("SetCtrlSpr"), saved);
    } else {
      blocks_.line(fmt::format("const uint64_t {} = get_ctrl();", saved));
      blocks_.line(fmt::format("set_ctrl(sbitset0({}, 60));", saved));
      restore = fmt::format("set_ctrl({});", saved);
    }
  }
  Statements(forms_, style_, variables_, blocks_, opensVectorScopes).print(function_.body);
  if (!restore.empty()) blocks_.line(restore);
  if (!function_.resultTypes.empty())
    blocks_.line(fmt::format("return {};", variables_.valueOf(function_.body.ops.back().operands[0]).text));
}

std::string Printer::print() && {
  const std::string name = variables_.names().fresh(function_.name);
  std::vector<std::string> parameters;
  bool isEntry = false;
  for (const ir::ValueId argument : function_.body.arguments) {
    parameters.push_back(parameter(argument));
    isEntry |= isPointer(function_.typeOf(argument)) && function_.typeOf(argument).space == ir::Space::Global;
  }
  blocks_.open();
  blocks_.open();
  functionBody(true);
  const bool returns = !function_.resultTypes.empty();
  blocks_.close(fmt::format("{}__aicore__ {} {}({})", isEntry ? "__global__ " : "",
                            returns ? typeName(function_.resultTypes[0], function_.location) : "void", name,
                            fmt::join(parameters, ", ")));
  const uint64_t ctrl = function_.language == ir::Language::Cce ? function_.entryCtrl : ir::kLaunchCtrl;
  return fmt::format("{}// Assumes {} on entry.\n{}\n",
                     style_.isAscendC() ? fmt::format("{}\nusing namespace AscendC;\n\n", kInclude) : "",
                     ctrl == ir::kLaunchCtrl ? "the default CTRL value" : fmt::format("CTRL = {:#x}", ctrl),
                     style_.render(blocks_.finish(), ""));
}

Lines Printer::printBody(std::string_view head) && {
  blocks_.open();
  std::vector<ir::ValueId> converted;
  for (const ir::ValueId argument : function_.body.arguments) {
    if (!declares(head, style_.respell(parameter(argument))) && variables_.isUsed(argument))
      converted.push_back(argument);
  }
  // The code is printed for our own spelling of each type, and the head may have `void*` or an enumeration.
  for (const ir::ValueId argument : converted) {
    blocks_.line(fmt::format("{} = ({}){};", parameter(argument),
                             typeName(function_.typeOf(argument), function_.location),
                             function_.values[argument].name));
  }
  functionBody(std::ranges::count(function_.markers, front::cce::kRunsInVectorScope) == 0);
  return blocks_.finish();
}

Lines Printer::printScope(const front::cce::Extracted& source, bool opensScope, const Words& avoided) && {
  const std::vector<const ir::Op*> scopes = ir::scopesOf(function_.body);
  if (scopes.size() != 1) throw Error(function_.location, "this function has several vector scopes, or none");
  variables_.avoid(avoided);
  if (!opensScope) variables_.names().reserve(avoided);
  Statements statements(forms_, style_, variables_, blocks_, opensScope);
  statements.calls().prefer(adopt(isa_, source, style_, avoided, variables_));
  blocks_.open();
  statements.vectorScope(*scopes.front());
  return blocks_.finish();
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

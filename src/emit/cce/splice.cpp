// A new body for a function, in the file that it came from.
#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/cce.h"
#include "emit/cce/expand.h"
#include "emit/cce/printer.h"
#include "emit/splicer.h"
#include "front/cce/markers.h"

namespace lanesmith::emit {
namespace cce {
namespace {

/// Whether a parameter in `head` is spelt as `declaration`, apart from white space.
bool declares(std::string head, std::string declaration) {
  const auto isSpace = [](unsigned char c) { return std::isspace(c) != 0; };
  std::erase_if(head, isSpace);
  std::erase_if(declaration, isSpace);
  std::ranges::replace_if(head, [](char c) { return c == '(' || c == ')'; }, ',');
  return head.find(',' + declaration + ',') != std::string::npos;
}

}  // namespace

std::vector<std::string> Printer::printBody(std::string_view head) && {
  opensVectorScopes_ = std::ranges::count(function_.markers, front::cce::kRunsInVectorScope) == 0;
  openBlock();
  openBlock();
  std::vector<ir::ValueId> converted;
  for (const ir::ValueId argument : function_.body.arguments) {
    if (!declares(std::string(head), parameter(argument)) && slots_[argument].uses > 0)
      converted.push_back(argument);
  }
  // The code is printed for our own spelling of each type, and the head may have `void*` or an enumeration.
  for (const ir::ValueId argument : converted) {
    line(fmt::format("{} = ({}){};", parameter(argument),
                     typeName(function_.typeOf(argument), function_.location),
                     function_.values[argument].name));
  }
  functionBody();
  closeBlock("");
  return std::move(blocks_.back().lines);
}

}  // namespace cce

std::string spliceCce(std::string_view text, const ir::Function& function) {
  if (function.language != ir::Language::Cce || function.bodySpan.empty()) return printCce(function);
  const ir::Function expanded = cce::expandShorthand(function);
  const std::string_view head =
      text.substr(function.span.begin, function.bodySpan.begin - function.span.begin);
  Splicer splicer(text);
  const std::string lineEnd = '\n' + splicer.indentAt(function.span.begin);
  splicer.replace(function.bodySpan,
                  fmt::to_string(fmt::join(cce::Printer(expanded).printBody(head), lineEnd)));
  return std::move(splicer).finish();
}

}  // namespace lanesmith::emit

#include "emit/attribute_text.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/integers.h"
#include "numeric/values.h"

namespace lanesmith::emit {
namespace {

using ir::Element;
using Style = ir::Piece::Style;

/// MLIR wants a point in every decimal float, and has only bits for the infinities and NaNs.
std::string floatLiteral(Element type, uint64_t bits) {
  std::string text = numeric::formatValue(type, bits);
  if (text.find_first_of("n,") != std::string::npos)
    return fmt::format("0x{:0{}X}", bits, ir::bits(type) / 4);
  return text.find('.') == std::string::npos ? text.insert(text.find('e'), ".0") : text;
}

std::string literal(Element type, int64_t value) {
  value = ir::wrap(value, type);
  if (type == Element::I1) return value != 0 ? "true" : "false";
  if (!ir::isInteger(type)) return floatLiteral(type, static_cast<uint64_t>(value));
  return ir::isUnsigned(type) ? std::to_string(static_cast<uint64_t>(value)) : std::to_string(value);
}

std::string constant(const ir::AttributeValue& value, const ir::Type& result) {
  const Element element = itemOf(result);
  if (const auto* scalar = std::get_if<int64_t>(&value)) return literal(element, *scalar);
  const auto& lanes = std::get<std::vector<int64_t>>(value);
  if (!lanes.empty() && std::ranges::adjacent_find(lanes, std::not_equal_to()) == lanes.end()) {
    return fmt::format("dense<{}>", literal(element, lanes.front()));
  }
  std::vector<std::string> literals;
  literals.reserve(lanes.size());
  for (const int64_t lane : lanes) literals.push_back(literal(element, lane));
  return fmt::format("dense<[{}]>", fmt::join(literals, ", "));
}

/// Any other word can only be a string.
bool isEnumerator(std::string_view word) {
  const auto isPart = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !word.empty() && std::isdigit(static_cast<unsigned char>(word.front())) == 0 &&
         std::ranges::all_of(word, isPart);
}

std::string typedValue(const ir::AttributeValue& value, const ir::AttributeSyntax& syntax) {
  if (const auto* list = std::get_if<std::vector<int64_t>>(&value)) {
    return fmt::format("array<{}{}{}>", syntax.type.empty() ? "i64" : syntax.type, list->empty() ? "" : ": ",
                       fmt::join(*list, ", "));
  }
  if (const auto* number = std::get_if<int64_t>(&value)) {
    if (syntax.type == "bool") return literal(Element::I1, *number);
    return fmt::format("{} : {}", *number, syntax.type == "i32" ? "i32" : "i64");
  }
  const auto& word = std::get<std::string>(value);
  if (syntax.type == "cases")
    return fmt::format("{} : i64", std::ranges::find(syntax.cases, word) - syntax.cases.begin());
  if (syntax.type.starts_with('#') && word.empty()) return syntax.type;  // A mnemonic with no parameter.
  return syntax.type.starts_with('#') && isEnumerator(word) ? fmt::format("{}<{}>", syntax.type, word)
                                                            : fmt::format("\"{}\"", word);
}

}  // namespace

std::string placedAttribute(const ir::AttributeValue& value, const ir::AttributeSyntax& syntax, Style style,
                            const ir::Type& result) {
  if (syntax.type == "elements") return constant(value, result);
  if (const auto* list = std::get_if<std::vector<int64_t>>(&value))
    return fmt::format("[{}]", fmt::join(*list, ", "));
  if (const auto* number = std::get_if<int64_t>(&value)) {
    return literal(syntax.type == "bool" ? Element::I1 : Element::I64, *number);
  }
  const auto& word = std::get<std::string>(value);
  switch (isEnumerator(word) ? style : Style::Quoted) {
    case Style::Quoted: return fmt::format("\"{}\"", word);
    case Style::Angled: return fmt::format("<{}>", word);
    case Style::Qualified: return typedValue(value, syntax);
    case Style::Bare: break;
  }
  return word;
}

std::string dictionaryEntry(const ir::Attribute& attribute, const ir::AttributeSyntax& syntax,
                            const ir::Type& result, std::string_view constantType) {
  if (syntax.type == "unit") return attribute.value == ir::AttributeValue(int64_t{0}) ? "" : attribute.name;
  if (syntax.type != "elements")
    return fmt::format("{} = {}", attribute.name, typedValue(attribute.value, syntax));
  std::string text = fmt::format("{} = {}", attribute.name, constant(attribute.value, result));
  if (constantType.starts_with("!pto.vmi")) {
    return fmt::format("{} : tensor<{}x{}>", text, result.lanes, ir::spelling(itemOf(result)));
  }
  return constantType == "i1" ? text : fmt::format("{} : {}", text, constantType);
}

}  // namespace lanesmith::emit

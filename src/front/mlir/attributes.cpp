#include "front/mlir/attributes.h"

#include <algorithm>

#include <fmt/format.h>

#include "front/mlir/types.h"
#include "ir/integers.h"
#include "numeric/values.h"
#include "support/text.h"

namespace lanesmith::front::mlir {
namespace {

using ir::Element;

/// As in MLIR, a signless type takes the literals of both its signed and its unsigned readings.
std::optional<int64_t> integerBits(std::string_view text, Element type) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const std::optional<uint64_t> magnitude =
      text.starts_with("0x") ? parseNumber<uint64_t>(text.substr(2), 16) : parseNumber<uint64_t>(text);
  if (!magnitude) return std::nullopt;
  const Wide value = negative ? -Wide{*magnitude} : Wide{*magnitude};
  const bool fitsSigned =
      ir::isInteger(type) && !ir::isUnsigned(type) && signedRange(ir::bits(type)).contains(value);
  const bool fitsUnsigned = !negative && (type < Element::S8 || type > Element::S64) &&
                            unsignedRange(ir::bits(type)).contains(value);
  if (!fitsSigned && !fitsUnsigned) return std::nullopt;
  return ir::wrap(static_cast<int64_t>(value), type);
}

int64_t literal(Cursor& cursor, Element type) {
  if (type == Element::I1 && cursor.take("true")) return 1;
  if (type == Element::I1 && cursor.take("false")) return 0;
  const std::string_view text =
      cursor.require(cursor.number(), fmt::format("a number of type {}", ir::spelling(type)));
  std::optional<int64_t> bits;
  if (ir::isInteger(type) || text.starts_with("0x")) {
    bits = integerBits(text, type);
  } else if (const auto value = parseNumber<double>(text);
             value && numeric::numberBits(type) == ir::bits(type)) {
    bits = static_cast<int64_t>(numeric::fromDouble(type, *value));
  }
  if (!bits)
    cursor.source().fail(text, fmt::format("{} is not a value of {}", quote(text), ir::spelling(type)));
  return *bits;
}

/// MLIR prints a long constant as its bytes: `dense<"0x0000803F...">`.
std::vector<int64_t> hexElements(Cursor& cursor, Element type) {
  const std::string_view text = unquoted(cursor.string());
  const size_t digits = 2 * static_cast<size_t>(ir::bytes(type));
  if (!text.starts_with("0x") || (text.size() - 2) % digits != 0 || type == Element::I1) {
    cursor.source().fail(text, fmt::format("these are not the bytes of {} elements", ir::spelling(type)));
  }
  std::vector<int64_t> elements;
  for (size_t at = 2; at < text.size(); at += digits) {
    const std::optional<uint64_t> swapped = parseNumber<uint64_t>(text.substr(at, digits), 16);
    if (!swapped) cursor.source().fail(text.substr(at), "expected hex digits");
    elements.push_back(static_cast<int64_t>(__builtin_bswap64(*swapped) >> (64 - ir::bits(type))));
  }
  return elements;
}

std::vector<int64_t> denseElements(Cursor& cursor, Element type, size_t lanes) {
  const std::string_view at = cursor.rest();
  cursor.expect("dense");
  cursor.expect("<");
  std::vector<int64_t> elements;
  const bool listed = cursor.take("[");
  if (listed) {
    cursor.listUntil("]", [&] { elements.push_back(literal(cursor, type)); });
  } else {
    elements = cursor.sees("\"") ? hexElements(cursor, type) : std::vector{literal(cursor, type)};
  }
  cursor.expect(">");
  if (!listed && elements.size() == 1) elements.resize(lanes, int64_t{elements.front()});
  if (elements.size() != lanes) cursor.source().fail(at, fmt::format("expected {} elements", lanes));
  return elements;
}

ir::AttributeValue constant(const Source& source, std::string_view text, const ir::Type& result) {
  Cursor cursor(source, source.resolve(text));
  const Element type = ir::itemOf(result);
  ir::AttributeValue value;
  if (result.is(ir::Type::Kind::Scalar)) {
    value = literal(cursor, type);
  } else {
    value = denseElements(cursor, type, static_cast<size_t>(result.lanes));
  }
  if (cursor.take(":")) {
    const std::string_view written = cursor.require(cursor.type(), "a type");
    const std::optional<Shaped> shaped = parseShaped(source, written);
    if ((shaped ? shaped->element : parseType(source, written).element) != type) {
      source.fail(written,
                  fmt::format("the constant's type does not match the result, {}", ir::spelling(result)));
    }
  }
  cursor.expectEnd();
  return value;
}

std::vector<int64_t> integerList(Cursor& cursor, std::string_view close) {
  std::vector<int64_t> values;
  cursor.listUntil(close, [&] {
    const bool isTruth = cursor.sees("true") || cursor.sees("false");
    values.push_back(cursor.name('%').empty() ? literal(cursor, isTruth ? Element::I1 : Element::I64)
                                              : ir::kDynamic);
    if (cursor.take(":")) cursor.type();
  });
  return values;
}

/// `<NAME>`, `#dialect.kind<NAME>` or `#dialect<kind NAME>`.
std::string enumerator(Cursor& cursor) {
  cursor.name('#');
  if (!cursor.take("<")) cursor.expected("a supported attribute");
  std::string_view word = cursor.require(cursor.identifier(), "a name");
  if (!cursor.sees(">")) word = cursor.require(cursor.identifier(), "'>'");
  cursor.expect(">");
  return std::string(word);
}

ir::AttributeValue plainValue(Cursor& cursor) {
  if (cursor.take("true") || cursor.take("unit")) return int64_t{1};
  if (cursor.take("false")) return int64_t{0};
  if (cursor.take("[")) return integerList(cursor, "]");
  if (cursor.take("array")) {
    cursor.expect("<");
    cursor.type();
    cursor.take(":");
    return integerList(cursor, ">");
  }
  if (cursor.sees("\"")) return std::string(unquoted(cursor.string()));
  if (cursor.sees("#") || cursor.sees("<")) return enumerator(cursor);
  if (const std::string_view word = cursor.identifier(); !word.empty()) return std::string(word);
  const int64_t value = literal(cursor, Element::I64);
  if (cursor.take(":")) cursor.type();
  return value;
}

ir::AttributeValue readValue(const Source& source, const Entry& entry, const ir::AttributeSyntax& syntax,
                             const ir::Type& result) {
  if (entry.value.empty()) return int64_t{1};
  if (syntax.type == "elements") return constant(source, entry.value, result);
  ir::AttributeValue value = plainAttribute(source, entry.value);
  if (syntax.type == "cases") {
    // `true` and `false` are predicates of arith.cmpf, not truth values.
    if (std::ranges::count(syntax.cases, unquoted(entry.value)) != 0)
      return std::string(unquoted(entry.value));
    const auto* index = std::get_if<int64_t>(&value);
    if (index == nullptr || *index < 0 || *index >= std::ssize(syntax.cases)) {
      source.fail(entry.value, fmt::format("unknown {} {}", entry.name, quote(entry.value)));
    }
    return syntax.cases[static_cast<size_t>(*index)];
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (const auto alias = syntax.aliases.find(*text); alias != syntax.aliases.end()) return alias->second;
  }
  return value;
}

}  // namespace

ir::AttributeValue plainAttribute(const Source& source, std::string_view text) {
  Cursor cursor(source, source.resolve(text));
  ir::AttributeValue value = plainValue(cursor);
  cursor.expectEnd();
  return value;
}

std::vector<ir::Attribute> readAttributes(const Source& source, const Statement& statement,
                                          const ir::Type& result) {
  const ir::OpSyntax& syntax = *statement.syntax;
  std::vector<ir::Attribute> read;
  for (const Entry& entry : statement.attributes) {
    const auto renamed = syntax.renamedAttributes.find(entry.name);
    const std::string_view name = renamed == syntax.renamedAttributes.end() ? entry.name : renamed->second;
    if (isDiscardable(entry) || syntax.attribute(name).type == "hint") continue;
    if (name == ir::kSegmentSizes) {
      // PTOAS prints them in some custom forms too, which say the same.
      const bool needed = syntax.segments == ir::OpSyntax::Segments::Kept && statement.segments.empty();
      if (syntax.segments != ir::OpSyntax::Segments::None && !needed) continue;
    }
    if (std::ranges::count(read, name, &ir::Attribute::name) != 0) {
      source.fail(statement.at, fmt::format("{} is given twice", quote(name)));
    }
    read.push_back({std::string(name), readValue(source, entry, syntax.attribute(name), result)});
  }
  if (syntax.segments == ir::OpSyntax::Segments::Kept && !statement.segments.empty()) {
    read.push_back({std::string(ir::kSegmentSizes), statement.segments});
  }
  return read;
}

}  // namespace lanesmith::front::mlir

#include "front/mlir/cursor.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "support/limits.h"
#include "support/text.h"

namespace lanesmith::front::mlir {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool isWordPart(char c) { return isLetter(c) || isDigit(c) || c == '.' || c == '$'; }
bool isAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }

template <typename Test>
size_t skipWhile(std::string_view text, size_t at, const Test& test) {
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

/// The end of the string that opens at `at`, or `kNone` if its line ends first.
size_t endOfString(std::string_view text, size_t at) {
  for (++at; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return kNone;
}

std::string describe(std::string_view rest) {
  if (rest.empty()) return "the end of the text";
  if (rest.starts_with("\xE2\x80\x9C") || rest.starts_with("\xE2\x80\x9D")) return "a curly quote";
  if (!isAscii(rest[0])) {
    return "the non-ASCII text " + quote(rest.substr(0, skipWhile(rest, 0, std::not_fn(isAscii))));
  }
  if (rest[0] < ' ') return fmt::format("the control character {:#04x}", static_cast<int>(rest[0]));
  const bool isWord = isWordPart(rest[0]) || std::string_view("%@!#^\"").find(rest[0]) != kNone;
  return quote(rest.substr(0, isWord ? skipWhile(rest, 1, isWordPart) : 1));
}

}  // namespace

std::string_view Cursor::rest() {
  for (;;) {
    next_ = skipWhile(text_, next_, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
    if (!text_.substr(next_).starts_with("//")) return text_.substr(next_);
    next_ = std::min(text_.find('\n', next_), text_.size());
  }
}

std::string_view Cursor::since(std::string_view start) const {
  const auto begin = static_cast<size_t>(start.data() - text_.data());
  return start.substr(0, std::max(lastEnd_, begin) - begin);
}

std::string_view Cursor::advance(size_t length) {
  const std::string_view token = text_.substr(next_, length);
  if (length == 0) return token;
  if (++tokens_ > limits::kTokens) {
    source_->fail(token, fmt::format("the text is longer than the limit of {} tokens", limits::kTokens));
  }
  lastEnd_ = next_ += length;
  return token;
}

bool Cursor::sees(std::string_view literal) {
  const std::string_view text = rest();
  return text.starts_with(literal) &&
         !(isWordPart(literal.back()) && text.size() > literal.size() && isWordPart(text[literal.size()]));
}

bool Cursor::take(std::string_view literal) { return sees(literal) && !advance(literal.size()).empty(); }

void Cursor::expect(std::string_view literal) {
  if (!take(literal)) expected(quote(literal));
}

void Cursor::expectEnd() {
  if (!atEnd()) expected("nothing more");
}

void Cursor::expected(std::string_view what) {
  source_->fail(rest(), fmt::format("expected {}, but found {}", what, describe(rest())));
}

std::string_view Cursor::require(std::string_view token, std::string_view what) {
  if (token.empty()) expected(what);
  return token;
}

std::string_view Cursor::identifier() {
  const std::string_view text = rest();
  return advance(!text.empty() && isLetter(text[0]) ? skipWhile(text, 0, isWordPart) : 0);
}

std::string_view Cursor::name(char sigil) {
  const std::string_view text = rest();
  if (!text.starts_with(sigil)) return advance(0);
  if (sigil == '@' && text.substr(1).starts_with('"')) {
    const size_t end = endOfString(text, 1);
    return advance(end == kNone ? 0 : end);
  }
  size_t end =
      skipWhile(text, 1, [&](char c) { return isWordPart(c) || !isAscii(c) || (c == '-' && sigil == '%'); });
  if (end == 1) return advance(0);
  if (sigil == '%' && text.substr(end).starts_with('#')) end = skipWhile(text, end + 1, isDigit);
  return advance(end);
}

std::string_view Cursor::string() {
  const std::string_view text = rest();
  if (!text.starts_with('"')) return advance(0);
  const size_t end = endOfString(text, 0);
  if (end == kNone) source_->fail(text, "this string is never closed");
  return advance(end);
}

std::string_view Cursor::number() {
  const std::string_view text = rest();
  const size_t first = text.starts_with('-') ? 1 : 0;
  if (text.size() == first || !isDigit(text[first])) return advance(0);
  size_t end = skipWhile(text, first, isWordPart);
  const bool signedExponent = end < text.size() && (text[end] == '+' || text[end] == '-') &&
                              (text[end - 1] == 'e' || text[end - 1] == 'E') &&
                              text.substr(0, end).find('.') != kNone;
  if (signedExponent) end = skipWhile(text, end + 1, isDigit);
  return advance(end);
}

int64_t Cursor::integer() {
  const std::string_view digits = require(number(), "an integer");
  const std::optional<int64_t> value = parseNumber<int64_t>(digits);
  if (!value) source_->fail(digits, fmt::format("{} is not an integer of 64 bits", quote(digits)));
  return *value;
}

std::string_view Cursor::dimension() {
  const std::string_view text = rest();
  const size_t length = text.starts_with('?') ? 1 : skipWhile(text, 0, isDigit);
  const size_t times = skipWhile(text, length, [](char c) { return c == ' '; });
  if (length == 0 || !text.substr(times).starts_with('x')) return advance(0);
  return advance(times + 1).substr(0, length);
}

std::string_view Cursor::bracketed(char open) {
  const std::string_view text = rest();
  if (!text.starts_with(open)) return advance(0);
  const char close = std::string_view(")]}>")[std::string_view("([{<").find(open)];
  size_t depth = 0;
  for (size_t at = 0; at < text.size();) {
    const char c = text[at];
    const char following = at + 1 < text.size() ? text[at + 1] : '\0';
    if (c == '"') {
      const size_t end = endOfString(text, at);
      if (end == kNone) source_->fail(text.substr(at), "this string is never closed");
      at = end;
    } else if (c == '/' && following == '/') {
      at = std::min(text.find('\n', at), text.size());
    } else if ((c == '-' && following == '>') || ((c == '>' || c == '<') && following == '=')) {
      at += 2;
    } else {
      ++at;
      if (c == open) ++depth;
      if (c == close && --depth == 0) return advance(at);
    }
  }
  source_->fail(text, fmt::format("this '{}' is never closed; is the file cut short?", open));
}

std::string_view Cursor::type() {
  const std::string_view start = rest();
  // MLIR prints a type without its name where the op allows only one kind.
  if (name('!').empty() && identifier().empty()) return bracketed('<');
  if (text_.substr(next_).starts_with('<')) bracketed('<');
  return since(start);
}

std::string_view Cursor::attribute() {
  const std::string_view start = rest();
  if (sees("(")) {
    functionType();
  } else if (!name('@').empty()) {
    while (take("::")) require(name('@'), "a symbol");
  } else if (take("loc")) {
    require(bracketed('('), "'('");
  } else if (!name('#').empty() || !name('!').empty() || !identifier().empty()) {
    if (text_.substr(next_).starts_with('<')) bracketed('<');
  } else if (string().empty() && number().empty() && bracketed('[').empty() && bracketed('{').empty()) {
    bracketed('<');
  }
  return since(start);
}

std::string_view Cursor::typedAttribute() {
  const std::string_view start = rest();
  require(attribute(), "an attribute");
  if (take(":")) require(type(), "a type");
  return since(start);
}

std::vector<std::string_view> Cursor::resultTypes() {
  if (!take("(")) return {require(type(), "a type")};
  std::vector<std::string_view> types;
  listUntil(")", [&] {
    types.push_back(require(type(), "a type"));
    bracketed('{');
  });
  return types;
}

FunctionType Cursor::functionType() {
  if (!sees("(")) expected("'('");
  FunctionType read{resultTypes(), {}};
  expect("->");
  read.results = resultTypes();
  return read;
}

void Cursor::dictionary(std::vector<Entry>& entries) {
  if (!take("{")) return;
  listUntil("}", [&] {
    const std::string_view key =
        unquoted(require(sees("\"") ? string() : identifier(), "an attribute's name"));
    if (std::ssize(entries) == limits::kAttributes) source_->fail(key, "there are too many attributes here");
    if (find(entries, key) != nullptr) source_->fail(key, fmt::format("{} is given twice", quote(key)));
    entries.push_back({key, take("=") ? typedAttribute() : std::string_view()});
  });
}

void Cursor::skipLocation() {
  if (take("loc")) require(bracketed('('), "'('");
}

std::string_view unquoted(std::string_view text) {
  const bool hasQuotes = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
  return hasQuotes ? text.substr(1, text.size() - 2) : text;
}

const Entry* find(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace lanesmith::front::mlir

#include "isa/language/tokens.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "support/text.h"

namespace lanesmith::isa {
namespace {

using Kind = Token::Kind;

constexpr auto kPairs =
    std::to_array<std::string_view>({"->", "..", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"});
constexpr std::string_view kSingles = "()[]<>,:?=+-*/%&|^~!.";

bool isWordPart(char c) { return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

class Lexer {
 public:
  explicit Lexer(const NamedText& file) : file_(file) { tokens_.reserve(file.text.size() / 4); }

  std::vector<Token> run() && {
    std::string_view rest = file_.text;
    if (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());
    while (!rest.empty()) {
      const size_t end = std::min(rest.find('\n'), rest.size());
      ++line_;
      scanLine(rest.substr(0, end));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    if (!open_.empty())
      throw Error(Location::inFile(file_.name, open_.back().line, open_.back().column),
                  "this bracket is never closed");
    startLine(0);
    tokens_.push_back({Kind::End, {}, line_, 1});
    return std::move(tokens_);
  }

 private:
  [[noreturn]] void fail(size_t offset, const std::string& message) const {
    throw Error(Location::inFile(file_.name, line_, static_cast<int>(offset) + 1), message);
  }

  /// A line goes on inside brackets, after an operator, and before one that cannot start a statement.
  [[nodiscard]] bool continues(std::string_view line) const {
    if (tokens_.empty()) return false;
    if (!open_.empty() || std::string_view("?:|&+").find(line[0]) != std::string_view::npos ||
        line.starts_with("->"))
      return true;
    const Token& last = tokens_.back();
    return last.kind == Kind::Symbol && last.text != ":" && last.text != ")" && last.text != "]" &&
           last.text != ">";
  }

  void startLine(size_t indent) {
    if (tokens_.empty()) return;
    const Token last = tokens_.back();
    tokens_.push_back({Kind::Newline, {}, last.line, last.column + static_cast<int>(last.text.size())});
    if (indent > indents_.back()) {
      indents_.push_back(indent);
      tokens_.push_back({Kind::Indent, {}, line_, static_cast<int>(indent) + 1});
    }
    for (; indent < indents_.back(); indents_.pop_back()) tokens_.push_back({Kind::Dedent, {}, last.line, 1});
    if (indent != indents_.back()) fail(indent, "this indentation matches no enclosing block");
  }

  void scanLine(std::string_view line) {
    constexpr std::string_view kBlanks = " \t\r";
    size_t offset = line.find_first_not_of(kBlanks);
    if (offset == std::string_view::npos || line[offset] == '#') return;
    if (!continues(line.substr(offset))) {
      if (line.find('\t') < offset) fail(line.find('\t'), "indent with spaces, not tabs");
      startLine(offset);
    }
    while (offset < line.size() && line[offset] != '#')
      offset = line.find_first_not_of(kBlanks, offset + scanToken(line.substr(offset), offset));
  }

  size_t scanToken(std::string_view rest, size_t offset) {
    const auto add = [&](Kind kind, std::string_view text) {
      tokens_.push_back({kind, text, line_, static_cast<int>(offset) + 1});
      return text.size();
    };
    const char first = rest[0];
    if (isWordPart(first)) {
      size_t length = 1;
      while (length < rest.size() && isWordPart(rest[length])) ++length;
      return add(isDigit(first) ? Kind::Integer : Kind::Word, rest.substr(0, length));
    }
    if (first == '"') {
      const size_t end = rest.find('"', 1);
      if (end == std::string_view::npos) fail(offset, "this string does not end on its line");
      return add(Kind::Text, rest.substr(1, end - 1)) + 2;
    }

    if (kSingles.find(first) == std::string_view::npos) fail(offset, "unexpected character");
    const auto isPair = [&](std::string_view pair) { return pair[0] == first && rest.starts_with(pair); };
    const size_t length = add(Kind::Symbol, rest.substr(0, std::ranges::any_of(kPairs, isPair) ? 2 : 1));
    if (first == '(' || first == '[') open_.push_back(tokens_.back());
    if ((first == ')' || first == ']') && !open_.empty()) open_.pop_back();
    return length;
  }

  const NamedText& file_;
  std::vector<Token> tokens_;
  std::vector<Token> open_;
  std::vector<size_t> indents_{0};
  int line_ = 0;
};

std::string describe(const Token& token) {
  switch (token.kind) {
    case Kind::Newline: return "the end of the line";
    case Kind::Indent: return "an indented line";
    case Kind::Dedent: return "the end of the block";
    case Kind::End: return "the end of the file";
    case Kind::Text: return "a string";
    default: return fmt::format("'{}'", token.text);
  }
}

}  // namespace

Tokens::Tokens(const NamedText& file) : file_(file), tokens_(Lexer(file).run()) {}

void Tokens::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("'{}'", text));
}

std::string_view Tokens::expect(Kind kind, std::string_view what) {
  if (!at(kind)) expected(what);
  return tokens_[next_++].text;
}

void Tokens::expected(std::string_view what) const {
  throw Error(position().location(), fmt::format("expected {}, found {}", what, describe(peek())));
}

}  // namespace lanesmith::isa

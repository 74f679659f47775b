#pragma once

#include <string_view>
#include <vector>

#include "isa/language/syntax.h"

namespace lanesmith::isa {

struct Token {
  enum class Kind : uint8_t { Word, Integer, Text, Symbol, Newline, Indent, Dedent, End };
  Kind kind = Kind::End;
  std::string_view text;  ///< Of a string, without the quotes.
  int line = 0;
  int column = 0;
};

/// The tokens of one spec file, and a place in them. Every failure is a located `Error`.
class Tokens {
 public:
  explicit Tokens(const NamedText& file);

  [[nodiscard]] const Token& peek() const { return tokens_[next_]; }
  [[nodiscard]] Position position() const { return {&file_, peek().line, peek().column}; }
  /// The line of the last token taken.
  [[nodiscard]] int lastLine() const { return tokens_[next_ - 1].line; }

  [[nodiscard]] bool at(Token::Kind kind) const { return peek().kind == kind; }
  /// At this word or symbol.
  [[nodiscard]] bool at(std::string_view text) const { return peek().text == text && !at(Token::Kind::Text); }
  template <typename Wanted>
  bool accept(Wanted wanted) {
    if (!at(wanted)) return false;
    ++next_;
    return true;
  }
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view what);
  [[noreturn]] void expected(std::string_view what) const;

  [[nodiscard]] size_t mark() const { return next_; }
  void rewind(size_t mark) { next_ = mark; }

 private:
  const NamedText& file_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace lanesmith::isa

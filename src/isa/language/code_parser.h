#pragma once

#include <functional>

#include "isa/language/tokens.h"

namespace lanesmith::isa {

/// Parses expressions and statements.
class CodeParser {
 public:
  /// How tightly the operators of an expression must bind.
  enum Level : uint8_t { kOr, kAnd, kComparison, kRange, kBitOr, kBitXor, kBitAnd, kShift, kSum, kProduct };

  CodeParser(Tokens& tokens, Names& names) : tokens_(tokens), names_(names) {}

  [[nodiscard]] Expression expression();
  [[nodiscard]] Expression binary(int level);
  [[nodiscard]] Statement statement();
  [[nodiscard]] std::vector<Statement> statements();
  /// Calls `line` for each line of an indented block, or for the one that follows a `:`.
  void block(const std::function<void()>& line);

  [[nodiscard]] Name name();
  /// One or more, between commas.
  [[nodiscard]] std::vector<Name> names();
  void endLine();

 private:
  [[nodiscard]] Expression unary();
  [[nodiscard]] Expression postfix();
  [[nodiscard]] Expression primary();
  [[nodiscard]] Expression list();
  [[nodiscard]] int64_t integer();
  [[nodiscard]] Statement conditional(Statement parsed);
  /// Each level of a tree counts, so that what walks it later cannot run out of stack.
  void deepen();

  Tokens& tokens_;
  Names& names_;
  int depth_ = 0;
};

}  // namespace lanesmith::isa

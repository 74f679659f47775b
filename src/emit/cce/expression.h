// C++ types and expressions for the values of a program.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "ir/program.h"

namespace lanesmith::emit::cce {

struct Expression {
  /// How tightly the text binds. Bit operators and comparisons are all Loose, so they get their brackets.
  enum class Binding : uint8_t { Loose, Sum, Product, Tight };

  std::string text;
  /// As C++ sees it: an integer is I1, signed or unsigned.
  ir::Type type;
  Binding binding = Binding::Tight;
  std::optional<int64_t> literal;  ///< Of an integer constant, sign-extended.

  /// The text, in brackets if it binds less tightly than `least`.
  [[nodiscard]] std::string within(Binding least) const { return binding < least ? "(" + text + ")" : text; }
};

/// How a variable holds a value of `type`. Signless integers below 64 bits are unsigned, so that they may
/// wrap.
[[nodiscard]] ir::Type variableType(ir::Type type);
/// Signless integers are signed here. Throws `Error` for a type that CCE lacks.
[[nodiscard]] std::string typeName(const ir::Type& type, const Location& where);

/// `value` as `type`: a reference cast for a register, and otherwise a conversion.
[[nodiscard]] Expression cast(const Expression& value, const ir::Type& type, const Location& where);
/// The register `variable` as one of another type.
[[nodiscard]] std::string referenceTo(std::string_view type, std::string_view variable);
/// An integer, with its bits read as signed or as unsigned.
[[nodiscard]] Expression withSign(const Expression& value, bool isSigned);
[[nodiscard]] Expression integerLiteral(int64_t value, ir::Element type);
/// An operator of C++ on two integers of one width, or on two floats.
[[nodiscard]] Expression infix(Expression left, std::string_view symbol, const Expression& right);

/// The result of an op that C++ writes as an expression with no effect; nothing for any other op.
[[nodiscard]] std::optional<Expression> expressionOf(const ir::Op& op, std::span<const Expression> operands,
                                                     const ir::Type& result);

}  // namespace lanesmith::emit::cce

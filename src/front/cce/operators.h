// What is known of each binary operator of C++ before its operands are.
#pragma once

#include <optional>
#include <string_view>

#include "front/cce/syntax.h"
#include "support/range.h"

namespace lanesmith::front::cce {

[[nodiscard]] inline bool isComparison(Operator op) { return op >= Operator::Less; }

/// The op of `arith` for each kind of operand; for a comparison, its predicate.
struct Spellings {
  std::string_view ifSigned;
  std::string_view ifUnsigned;
  std::string_view ifFloat;
};

[[nodiscard]] Spellings spellings(Operator op);

/// Products of such numbers cannot overflow a `Wide`.
inline constexpr Range kSmall{-(Wide{1} << 40), Wide{1} << 40};

/// The outcome of a comparison, if it is the same over the whole ranges.
[[nodiscard]] std::optional<bool> decide(Operator op, Range left, Range right);
/// Holds every result of an operator that is no comparison, where that is easy to tell.
[[nodiscard]] std::optional<Range> resultRange(Operator op, Range left, Range right);

}  // namespace lanesmith::front::cce

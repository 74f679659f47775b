#include "front/cce/operators.h"

#include <array>

namespace lanesmith::front::cce {

Spellings spellings(Operator op) {
  // In the order of `Operator`.
  static constexpr auto kSpellings = std::to_array<Spellings>({
      {"addi", "addi", "addf"},
      {"subi", "subi", "subf"},
      {"muli", "muli", "mulf"},
      {"divsi", "divui", "divf"},
      {"remsi", "remui"},
      {"shli", "shli"},
      {"shrsi", "shrui"},
      {"andi", "andi"},
      {"ori", "ori"},
      {"xori", "xori"},
      {"slt", "ult", "olt"},
      {"sle", "ule", "ole"},
      {"sgt", "ugt", "ogt"},
      {"sge", "uge", "oge"},
      {"eq", "eq", "oeq"},
      {"ne", "ne", "une"},
  });
  return kSpellings.at(static_cast<size_t>(op));
}

std::optional<bool> decide(Operator op, Range left, Range right) {
  switch (op) {
    case Operator::Less:
      if (left.high < right.low || left.low >= right.high) return left.high < right.low;
      return std::nullopt;
    case Operator::Greater: return decide(Operator::Less, right, left);
    case Operator::LessEqual: return decide(Operator::Less, left, {right.low + 1, right.high + 1});
    case Operator::GreaterEqual: return decide(Operator::LessEqual, right, left);
    default:
      if (left.high < right.low || right.high < left.low) return op == Operator::NotEqual;
      if (left.low == left.high && right.low == right.high) return op == Operator::Equal;
      return std::nullopt;
  }
}

std::optional<Range> resultRange(Operator op, Range left, Range right) {
  const bool byConstant = right.low == right.high;
  if (op == Operator::Divide && byConstant && right.low > 0)
    return Range{left.low / right.low, left.high / right.low};
  if (op == Operator::ShiftRight && byConstant) return Range{left.low >> right.low, left.high >> right.low};
  if (op == Operator::And && right.low >= 0) return Range{0, right.high};
  if (left.low < 0 || right.low < 0) return std::nullopt;
  if (op == Operator::Remainder && right.low > 0) return Range{0, right.high - 1};
  if (op == Operator::Multiply && left.within(kSmall) && right.within(kSmall)) {
    return Range{left.low * right.low, left.high * right.high};
  }
  return std::nullopt;
}

}  // namespace lanesmith::front::cce

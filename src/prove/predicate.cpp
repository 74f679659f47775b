#include "prove/predicate.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace lanesmith::prove {
namespace {

using term::Kind;
using term::Term;
using term::wide;
using Value = Predicate::Value;

Term isTrue(Term value) { return value.width() == 1 ? value : ne(value, wide(0)); }
Term less(Term a, Term b, bool isUnsigned) { return isUnsigned ? ult(a, b) : slt(a, b); }

struct Operator {
  std::string_view spelling;
  int precedence;
  Term (*apply)(Term, Term, bool isUnsigned);
};

/// Longer spellings come first.
constexpr auto kOperators = std::to_array<Operator>({
    {"||", 1, [](Term a, Term b, bool) { return isTrue(a) | isTrue(b); }},
    {"&&", 2, [](Term a, Term b, bool) { return isTrue(a) & isTrue(b); }},
    {"==", 6, [](Term a, Term b, bool) { return eq(a, b); }},
    {"!=", 6, [](Term a, Term b, bool) { return ne(a, b); }},
    {"<=", 7, [](Term a, Term b, bool u) { return ~less(b, a, u); }},
    {">=", 7, [](Term a, Term b, bool u) { return ~less(a, b, u); }},
    {"<<", 8, [](Term a, Term b, bool) { return shl(a, b); }},
    {">>", 8, [](Term a, Term b, bool u) { return binary(u ? Kind::LShr : Kind::AShr, a, b); }},
    {"|", 3, [](Term a, Term b, bool) { return a | b; }},
    {"^", 4, [](Term a, Term b, bool) { return a ^ b; }},
    {"&", 5, [](Term a, Term b, bool) { return a & b; }},
    {"<", 7, [](Term a, Term b, bool u) { return less(a, b, u); }},
    {">", 7, [](Term a, Term b, bool u) { return less(b, a, u); }},
    {"+", 9, [](Term a, Term b, bool) { return a + b; }},
    {"-", 9, [](Term a, Term b, bool) { return a - b; }},
    {"*", 10, [](Term a, Term b, bool) { return a * b; }},
    {"/", 10, [](Term a, Term b, bool u) { return binary(u ? Kind::UDiv : Kind::SDiv, a, b); }},
    {"%", 10, [](Term a, Term b, bool u) { return binary(u ? Kind::URem : Kind::SRem, a, b); }},
});
constexpr int kLastLogical = 2;

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

class Parser {
 public:
  Parser(const std::string& text, const Predicate::Lookup& lookup)
      : text_(text), rest_(text), lookup_(lookup) {}

  Value whole() {
    Value value = conditional();
    if (!accept("") || !rest_.empty()) fail(rest_[0] == '=' ? "expected ==" : "expected an operator");
    return value;
  }

 private:
  [[noreturn]] void fail(const std::string& message) const {
    throw Error(
        fmt::format("--assume '{}': {} at column {}", text_, message, text_.size() - rest_.size() + 1));
  }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("expected {}", token));
  }

  Value conditional() {
    Value test = infix(0);
    if (!accept("?")) return test;
    const Value a = conditional();
    expect(":");
    const Value b = conditional();
    return {[=](auto given) {
              return ite(isTrue(test.compute(given)), zext(a.compute(given), 64), zext(b.compute(given), 64));
            },
            a.isUnsigned || b.isUnsigned};
  }

  Value infix(int above) {
    Value left = prefix();
    while (accept("")) {
      const auto* const op = std::ranges::find_if(
          kOperators, [&](const Operator& each) { return rest_.starts_with(each.spelling); });
      if (op == kOperators.end() || op->precedence <= above) break;
      expect(op->spelling);
      const Value right = infix(op->precedence);
      const bool isUnsigned = left.isUnsigned || right.isUnsigned;
      const auto operand = [op](Term value) {
        return op->precedence <= kLastLogical ? value : zext(value, 64);
      };
      const bool isTest = op->apply(wide(1), wide(1), false).width() == 1;
      left = {[=](auto given) {
                return op->apply(operand(left.compute(given)), operand(right.compute(given)), isUnsigned);
              },
              isUnsigned && !isTest};
    }
    return left;
  }

  Value prefix() {
    if (++operands_ > limits::kNesting) fail(fmt::format("more than {} operands", limits::kNesting));
    if (accept("!")) return {[inner = prefix()](auto given) { return ~isTrue(inner.compute(given)); }};
    if (const bool complements = accept("~"); complements || accept("-")) {
      const Value inner = prefix();
      return {[=](auto given) { return wide(complements ? -1 : 0) - zext(inner.compute(given), 64); },
              inner.isUnsigned};
    }
    if (accept("(")) {
      Value inner = conditional();
      expect(")");
      return inner;
    }
    accept("%");
    if (const std::optional<Predicate::Name> name =
            rest_.empty() || isDigit(rest_[0]) ? std::nullopt : lookup_(rest_)) {
      rest_.remove_prefix(name->length);
      return {[at = name->parameter](auto given) { return given[at]; }, name->isUnsigned};
    }
    return number();
  }

  Value number() {
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, isWordCharacter));
    if (word.empty()) fail("expected a name or a number");
    if (!isDigit(word[0])) fail(fmt::format("there is no integer argument '{}'", word));
    const std::string_view digits = word.substr(0, word.find_last_not_of("uUlL") + 1);
    const auto value = digits.starts_with("0x") ? parseNumber<uint64_t>(digits.substr(2), 16)
                                                : parseNumber<uint64_t>(digits, digits[0] == '0' ? 8 : 10);
    if (!value) fail(fmt::format("'{}' is not an integer", word));
    rest_.remove_prefix(word.size());
    return {[bits = *value](auto) { return wide(bits); }, *value > INT64_MAX};
  }

  const std::string& text_;
  std::string_view rest_;
  const Predicate::Lookup& lookup_;
  int operands_ = 0;
};

}  // namespace

Predicate::Predicate(const std::string& text, const Lookup& lookup) : value_(Parser(text, lookup).whole()) {}

Term Predicate::holds(std::span<const Term> parameters) const { return isTrue(value_.compute(parameters)); }

}  // namespace lanesmith::prove

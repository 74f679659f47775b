#include "isa/language/code_parser.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "support/limits.h"
#include "support/text.h"

namespace lanesmith::isa {
namespace {

using Kind = Expression::Kind;

struct Infix {
  std::string_view spelling;
  Operator op;
  int level;
};

constexpr auto kInfixes = std::to_array<Infix>({
    {"||", Operator::LogicalOr, CodeParser::kOr},
    {"&&", Operator::LogicalAnd, CodeParser::kAnd},
    {"==", Operator::Equal, CodeParser::kComparison},
    {"!=", Operator::NotEqual, CodeParser::kComparison},
    {"<", Operator::Less, CodeParser::kComparison},
    {"<=", Operator::LessOrEqual, CodeParser::kComparison},
    {">", Operator::Greater, CodeParser::kComparison},
    {">=", Operator::GreaterOrEqual, CodeParser::kComparison},
    {"in", Operator::In, CodeParser::kComparison},
    {"..", Operator::Range, CodeParser::kRange},
    {"|", Operator::Or, CodeParser::kBitOr},
    {"^", Operator::Xor, CodeParser::kBitXor},
    {"&", Operator::And, CodeParser::kBitAnd},
    {"<<", Operator::ShiftLeft, CodeParser::kShift},
    {">>", Operator::ShiftRight, CodeParser::kShift},
    {"+", Operator::Add, CodeParser::kSum},
    {"-", Operator::Subtract, CodeParser::kSum},
    {"*", Operator::Multiply, CodeParser::kProduct},
    {"/", Operator::Divide, CodeParser::kProduct},
    {"%", Operator::Remainder, CodeParser::kProduct},
});

const Infix* findInfix(const Token& token) {
  if (token.text.empty() || token.kind == Token::Kind::Text) return nullptr;
  const auto* found = std::ranges::find_if(kInfixes, [&](const Infix& infix) {
    return infix.spelling[0] == token.text[0] && infix.spelling == token.text;
  });
  return found == kInfixes.end() ? nullptr : found;
}

Expression wrap(Kind kind, const Position& position, Expression first) {
  Expression outer{kind, position};
  outer.parts.reserve(2);
  outer.parts.push_back(std::move(first));
  return outer;
}

}  // namespace

void CodeParser::deepen() {
  if (++depth_ > limits::kNesting) {
    throw Error(tokens_.position().location(), fmt::format("nested more than {} deep", limits::kNesting));
  }
}

Name CodeParser::name() { return names_.intern(tokens_.expect(Token::Kind::Word, "a name")); }

std::vector<Name> CodeParser::names() {
  std::vector<Name> all{name()};
  while (tokens_.accept(",")) all.push_back(name());
  return all;
}

void CodeParser::endLine() { tokens_.expect(Token::Kind::Newline, "the end of the line"); }

Expression CodeParser::expression() {
  Expression parsed = binary(kOr);
  const Position position = tokens_.position();
  if (!tokens_.accept("?")) return parsed;
  deepen();
  parsed = wrap(Kind::Choice, position, std::move(parsed));
  parsed.parts.push_back(expression());
  tokens_.expect(":");
  parsed.parts.push_back(expression());
  --depth_;
  return parsed;
}

Expression CodeParser::binary(int level) {
  const int outer = depth_;
  Expression parsed = unary();
  for (const Infix* infix = findInfix(tokens_.peek()); infix != nullptr && infix->level >= level;
       infix = findInfix(tokens_.peek())) {
    deepen();
    parsed = wrap(Kind::Binary, tokens_.position(), std::move(parsed));
    parsed.op = infix->op;
    tokens_.expect(infix->spelling);
    parsed.parts.push_back(binary(infix->level + 1));
  }
  depth_ = outer;
  return parsed;
}

Expression CodeParser::unary() {
  deepen();
  const Position position = tokens_.position();
  if (tokens_.accept("-")) return wrap(Kind::Negate, position, unary());
  if (tokens_.accept("~")) return wrap(Kind::Complement, position, unary());
  if (tokens_.accept("!")) return wrap(Kind::Not, position, unary());
  return postfix();
}

Expression CodeParser::postfix() {
  const Position position = tokens_.position();
  for (Expression parsed = primary();; deepen()) {
    if (tokens_.accept("(")) {
      parsed = wrap(Kind::Call, position, std::move(parsed));
      while (!tokens_.accept(")")) {
        parsed.parts.push_back(expression());
        if (!tokens_.at(")")) tokens_.expect(",");
      }
    } else if (tokens_.accept("[")) {
      parsed = wrap(Kind::Index, position, std::move(parsed));
      parsed.parts.push_back(expression());
      tokens_.expect("]");
    } else if (tokens_.accept(".")) {
      parsed = wrap(Kind::View, position, std::move(parsed));
      parsed.integer = tokens_.accept("b8")    ? 8
                       : tokens_.accept("b16") ? 16
                       : tokens_.accept("b32") ? 32
                                               : 64;
      if (parsed.integer == 64 && !tokens_.accept("b64")) tokens_.expected("b8, b16, b32 or b64");
    } else {
      return parsed;
    }
  }
}

Expression CodeParser::primary() {
  if (tokens_.at("[")) return list();
  if (tokens_.accept("(")) {
    Expression inner = expression();
    tokens_.expect(")");
    return inner;
  }
  Expression parsed{Kind::Integer, tokens_.position()};
  if (tokens_.at(Token::Kind::Integer)) {
    parsed.integer = integer();
  } else if (tokens_.at(Token::Kind::Word)) {
    parsed.kind = Kind::Variable;
    parsed.name = name();
  } else {
    parsed.kind = Kind::Text;
    parsed.text = tokens_.expect(Token::Kind::Text, "an expression");
  }
  return parsed;
}

Expression CodeParser::list() {
  Expression parsed{Kind::List, tokens_.position()};
  tokens_.expect("[");
  while (!tokens_.accept("]")) {
    parsed.parts.push_back(expression());
    if (parsed.parts.size() == 1 && tokens_.accept("for")) {
      parsed.kind = Kind::Comprehension;
      parsed.name = name();
      tokens_.expect("in");
      parsed.parts.push_back(expression());
      tokens_.expect("]");
      break;
    }
    if (!tokens_.at("]")) tokens_.expect(",");
  }
  return parsed;
}

int64_t CodeParser::integer() {
  std::string_view digits = tokens_.peek().text;
  const bool hex = digits.starts_with("0x");
  digits.remove_prefix(hex ? 2 : 0);
  const auto value = parseNumber<uint64_t>(digits, hex ? 16 : 10);
  if (!value) tokens_.expected("an integer of 64 bits");
  tokens_.accept(Token::Kind::Integer);
  return static_cast<int64_t>(*value);
}

void CodeParser::block(const std::function<void()>& line) {
  deepen();
  if (tokens_.accept(":") && !tokens_.at(Token::Kind::Newline)) {
    line();
  } else {
    endLine();
    tokens_.expect(Token::Kind::Indent, "an indented block");
    while (!tokens_.accept(Token::Kind::Dedent)) line();
  }
  --depth_;
}

std::vector<Statement> CodeParser::statements() {
  std::vector<Statement> body;
  block([&] { body.push_back(statement()); });
  return body;
}

Statement CodeParser::conditional(Statement parsed) {
  parsed.kind = Statement::Kind::If;
  parsed.value = expression();
  parsed.body = statements();
  if (!tokens_.accept("else")) return parsed;
  if (tokens_.at("if")) {
    deepen();
    parsed.otherwise.push_back(statement());
    --depth_;
  } else {
    parsed.otherwise = statements();
  }
  return parsed;
}

Statement CodeParser::statement() {
  Statement parsed{Statement::Kind::Evaluate, tokens_.position()};
  if (tokens_.accept("if")) return conditional(std::move(parsed));
  if (const bool unrolled = tokens_.accept("for"); unrolled || tokens_.accept("repeat")) {
    parsed.kind = unrolled ? Statement::Kind::For : Statement::Kind::Repeat;
    parsed.names = names();
    tokens_.expect("in");
    parsed.value = expression();
    if (!unrolled && tokens_.accept("with"))
      parsed.target = {Kind::Variable, tokens_.position(), {}, {}, name()};
    parsed.body = statements();
    return parsed;
  }
  if (tokens_.accept("let")) {
    parsed.kind = Statement::Kind::Let;
    parsed.names = names();
    tokens_.expect("=");
  } else if (tokens_.accept("rely")) {
    parsed.kind = Statement::Kind::Rely;
  } else if (tokens_.accept("return")) {
    parsed.kind = Statement::Kind::Return;
  }
  parsed.value = expression();
  if (parsed.kind == Statement::Kind::Evaluate && parsed.value.kind != Kind::Call) {
    tokens_.expect("=");
    parsed.kind = Statement::Kind::Assign;
    parsed.target = std::exchange(parsed.value, expression());
  }
  endLine();
  return parsed;
}

}  // namespace lanesmith::isa

// Declarations and clauses.
#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isa/language/code_parser.h"

namespace lanesmith::isa {
namespace {

using TypeKind = ir::Type::Kind;

// In the order of `Clause::Sort`.
constexpr auto kSorts = std::to_array<std::string_view>({"int", "text", "ints"});

struct TypeWord {
  std::string_view word;
  TypeKind kind;
  std::optional<ir::Space> space;
};

constexpr auto kTypeWords = std::to_array<TypeWord>({
    {"vreg", TypeKind::Register},
    {"mask", TypeKind::Mask},
    {"vec", TypeKind::LogicalVector},
    {"pred", TypeKind::LogicalMask},
    {"ub", TypeKind::Pointer, ir::Space::Unified},
    {"gm", TypeKind::Pointer, ir::Space::Global},
    {"ptr", TypeKind::Pointer},
    {"align", TypeKind::Align},
});

class Parser {
 public:
  Parser(const NamedText& file, Declarations& into)
      : tokens_(file), code_(tokens_, into.names), into_(into) {}

  void run() {
    while (!tokens_.at(Token::Kind::End)) declaration();
  }

 private:
  void declaration() {
    const Position position = tokens_.position();
    if (tokens_.accept("dialect")) {
      dialect_ = dottedName();
      code_.endLine();
    } else if (tokens_.accept("op")) {
      op(position);
    } else if (const bool isFunction = tokens_.accept("def"); isFunction || tokens_.accept("let")) {
      definition(position, isFunction);
    } else if (tokens_.accept("fact")) {
      fact(position);
    } else if (tokens_.accept("unsupported")) {
      unsupported();
    } else if (const bool isScratch = tokens_.accept("scratch"); isScratch || tokens_.accept("state")) {
      state(isScratch);
    } else {
      tokens_.expected("dialect, op, def, let, fact, state, scratch or unsupported");
    }
  }

  std::string_view dottedName() {
    const std::string_view first = tokens_.expect(Token::Kind::Word, "a name");
    std::string_view last = first;
    while (tokens_.accept(".")) last = tokens_.expect(Token::Kind::Word, "a name");
    return {first.data(), last.data() + last.size()};
  }

  std::string_view text(std::string_view what) { return tokens_.expect(Token::Kind::Text, what); }

  template <typename Enum>
  Enum oneOf(std::span<const std::string_view> words) {
    for (size_t index = 0; index < words.size(); ++index) {
      if (tokens_.accept(words[index])) return static_cast<Enum>(index);
    }
    tokens_.expected(fmt::format("one of {}", fmt::join(words, ", ")));
  }

  void definition(const Position& position, bool isFunction) {
    Definition& parsed = into_.definitions.emplace_back(Definition{position, 0, code_.name(), isFunction});
    if (isFunction) {
      tokens_.expect("(");
      if (!tokens_.at(")")) parsed.parameters = code_.names();
      tokens_.expect(")");
    }
    if (isFunction && !tokens_.at("=")) {
      parsed.body = code_.statements();
    } else {
      tokens_.expect("=");
      parsed.body.push_back({Statement::Kind::Return, position, {}, {}, code_.expression()});
      code_.endLine();
    }
    parsed.lastLine = tokens_.lastLine();
  }

  void fact(const Position& position) {
    FactSpec& parsed = into_.facts.emplace_back(FactSpec{position, code_.name()});
    parsed.fact.name = into_.names[parsed.name];
    std::ranges::replace(parsed.fact.name, '_', ' ');
    parsed.fact.evidence = oneOf<Evidence>(kGrades);
    parsed.fact.statement = text("the statement, in quotes");
    const bool below = tokens_.accept(Token::Kind::Newline);
    if (below) tokens_.expect(Token::Kind::Indent, "the source, indented");
    parsed.fact.source = text("the source, in quotes");
    code_.endLine();
    if (below) tokens_.expect(Token::Kind::Dedent, "the next declaration");
  }

  void unsupported() {
    const std::string_view reason = text("the reason, in quotes");
    code_.block([&] {
      do {
        into_.unsupported.push_back({fmt::format("{}.{}", dialect_, text("an op, in quotes")), reason});
      } while (tokens_.accept(","));
      code_.endLine();
    });
  }

  void state(bool isScratch) {
    const std::string_view meaning = text("what the registers hold, in quotes");
    code_.block([&] {
      do {
        into_.state.push_back({text("a special register, in quotes"), meaning, isScratch});
      } while (tokens_.accept(","));
      code_.endLine();
    });
  }

  void op(const Position& position) {
    if (dialect_.empty()) throw Error(position.location(), "an op needs a 'dialect' line above it");
    OpSpec& parsed = into_.ops.emplace_back(OpSpec{dialect_});
    do parsed.names.push_back(dottedName());
    while (tokens_.accept("|"));
    parsed.operands = parameters();
    if (tokens_.accept("->")) parsed.results = tokens_.at("(") ? parameters() : std::vector{parameter()};
    parsed.body.position = position;
    parsed.body.label = fmt::format("{}", fmt::join(parsed.names, ", "));
    body(parsed.body, parsed.body.label);
  }

  std::vector<Parameter> parameters() {
    std::vector<Parameter> all;
    tokens_.expect("(");
    while (!tokens_.accept(")")) {
      all.push_back(parameter());
      if (!tokens_.at(")")) tokens_.expect(",");
    }
    return all;
  }

  Parameter parameter() {
    Parameter parsed{code_.name()};
    if (tokens_.accept("?"))
      parsed.count = Parameter::Count::Optional;
    else if (tokens_.accept("*"))
      parsed.count = Parameter::Count::Any;
    tokens_.expect(":");
    const auto* type =
        std::ranges::find_if(kTypeWords, [&](const TypeWord& known) { return tokens_.accept(known.word); });
    if (type == kTypeWords.end()) {
      parsed.element = code_.binary(CodeParser::kSum);
      return parsed;
    }
    parsed.kind = type->kind;
    parsed.space = type->space;
    if (parsed.kind == TypeKind::Align || (parsed.kind == TypeKind::Mask && !tokens_.at("<"))) return parsed;
    tokens_.expect("<");
    if (parsed.kind == TypeKind::LogicalVector || parsed.kind == TypeKind::LogicalMask) {
      parsed.lanes = code_.binary(CodeParser::kSum);
    }
    if (parsed.kind == TypeKind::LogicalVector) tokens_.expect(",");
    if (parsed.kind != TypeKind::LogicalMask) parsed.element = code_.binary(CodeParser::kSum);
    tokens_.expect(">");
    return parsed;
  }

  void body(Block& block, const std::string& opLabel) {
    code_.block([&] {
      const Position position = tokens_.position();
      if (tokens_.accept("form")) {
        if (!block.after.empty())
          throw Error(position.location(), "no statement may stand between two forms");
        block.forms.push_back(form(position, block.label, opLabel));
      } else if (clause(block)) {
        code_.endLine();
      } else {
        (block.forms.empty() ? block.before : block.after).push_back(code_.statement());
      }
    });
    block.lastLine = tokens_.lastLine();
  }

  Block form(const Position& position, const std::string& outerLabel, const std::string& opLabel) {
    Block parsed{position, 0, outerLabel};
    if (!tokens_.at(Token::Kind::Newline) && !tokens_.at(":")) {
      Clause& head = parsed.clauses.emplace_back(where());
      head.head = true;
      const std::vector<std::string_view> choices = stringsOf(*head.value);
      const bool namesOps =
          head.names.size() == 1 && into_.names[head.names[0]] == "op" && outerLabel == opLabel;
      if (!choices.empty()) {
        parsed.label = fmt::format("{}{}", namesOps ? "" : outerLabel + " ", fmt::join(choices, ", "));
      }
    }
    body(parsed, opLabel);
    return parsed;
  }

  /// Returns false, having taken nothing, at a statement.
  bool clause(Block& block) {
    const Position position = tokens_.position();
    if (tokens_.accept("where")) {
      block.clauses.push_back(where());
    } else if (tokens_.accept("attr")) {
      block.clauses.push_back(attribute());
    } else if (tokens_.accept("unlisted")) {
      block.clauses.push_back({Clause::Kind::Unlisted, position});
      if (tokens_.accept("if")) block.clauses.back().value = code_.expression();
    } else if (tokens_.accept("unsupported")) {
      block.clauses.push_back({Clause::Kind::Unsupported, position});
      block.clauses.back().message = text("the reason, in quotes");
    } else if (tokens_.accept("evidence")) {
      const auto grade = oneOf<Evidence>(kGrades);
      block.evidence = Fact{block.label, {}, grade, std::string(text("the source, in quotes"))};
    } else if (tokens_.accept("pipe")) {
      const std::string_view name = text("a pipe, in quotes");
      block.pipe = locating(position, [&] { return pipeNamed(name); });
    } else {
      return false;
    }
    return true;
  }

  /// The part of a `where` that gives names their values, if it has that shape.
  bool binder(Clause& parsed) {
    if (!tokens_.at(Token::Kind::Word)) return false;
    parsed.names = code_.names();
    if (tokens_.accept("=")) {
      parsed.kind = Clause::Kind::Equal;
      parsed.value = code_.expression();
      return true;
    }
    if (!tokens_.accept("in")) return false;
    parsed.kind = Clause::Kind::Member;
    parsed.value = code_.binary(CodeParser::kRange);
    return tokens_.at(Token::Kind::Newline) || tokens_.at("else") || tokens_.at(":");
  }

  Clause where() {
    const size_t start = tokens_.mark();
    Clause parsed{Clause::Kind::Condition, tokens_.position()};
    if (!binder(parsed)) {
      tokens_.rewind(start);
      parsed = {Clause::Kind::Condition, parsed.position, {}, code_.expression()};
    }
    if (tokens_.accept("else")) parsed.message = text("a message, in quotes");
    return parsed;
  }

  Clause attribute() {
    Clause parsed{Clause::Kind::Attribute, tokens_.position(), {code_.name()}};
    if (tokens_.accept(":")) {
      parsed.sort = oneOf<Clause::Sort>(kSorts);
    } else {
      tokens_.expect("in");
      parsed.value = code_.expression();
    }
    if (tokens_.accept("default")) parsed.fallback = code_.expression();
    return parsed;
  }

  Tokens tokens_;
  CodeParser code_;
  Declarations& into_;
  std::string_view dialect_;
};

}  // namespace

std::vector<std::string_view> stringsOf(const Expression& expression) {
  std::vector<std::string_view> strings;
  const bool isList = expression.kind == Expression::Kind::List;
  for (const Expression& part : isList ? std::span(expression.parts) : std::span(&expression, 1)) {
    if (part.kind == Expression::Kind::Text) strings.push_back(part.text);
  }
  return strings;
}

void parseSpec(const NamedText& file, Declarations& into) { Parser(file, into).run(); }

Pipe pipeNamed(std::string_view name) {
  const auto* found = std::ranges::find(kPipeNames, name);
  if (found == kPipeNames.end())
    throw Error(fmt::format("the pipes are {}, not {}", fmt::join(kPipeNames, ", "), name));
  return static_cast<Pipe>(found - kPipeNames.begin());
}

}  // namespace lanesmith::isa

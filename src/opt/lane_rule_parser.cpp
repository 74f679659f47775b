#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/ranges.h>

#include "opt/lane_rule.h"

namespace lanesmith::embedded {
std::vector<NamedText> laneRules();
}

namespace lanesmith::opt {
namespace {

using Kind = LaneExpression::Kind;

constexpr int kDeepest = 32;

class Parser {
 public:
  explicit Parser(const NamedText& file)
      : text_(file.text), file_(std::make_shared<const std::string>(file.name)) {}

  std::vector<LaneRule> parse() {
    std::vector<LaneRule> rules;
    LaneRule heading;
    while (!peek().empty()) {
      if (take("rule")) heading = parseHeading();
      if (heading.name.empty()) fail("'rule'");
      LaneRule& rule = rules.emplace_back(heading);
      rule.where = here();
      rule.pattern = expression();
      expect("=>");
      rule.result = expression();
      requireBound(rule);
    }
    return rules;
  }

 private:
  static void requireBound(const LaneRule& rule) {
    if (rule.pattern.kind != Kind::Call) throw Error(rule.where, "a pattern must be an instruction");
    const std::vector<LaneExpression> bound = variablesOf(rule.pattern);
    for (const LaneExpression& used :
         variablesOf({Kind::Call, "", "", 0, {rule.result, {Kind::Call, "", "", 0, rule.conditions}}})) {
      if (std::ranges::count(bound, used) == 0)
        throw Error(rule.where, fmt::format("the pattern has no '{}'", used.name));
    }
  }

  LaneRule parseHeading() {
    LaneRule rule{next()};
    for (const char* word : {"for", "T", "in", "["}) expect(word);
    do {
      const std::optional<ir::Element> element = ir::parseElement(peek());
      if (!element) fail("an element type");
      rule.types.push_back(*element);
      next();
    } while (take(","));
    expect("]");
    rule.needsNansEqual = take("given");
    if (rule.needsNansEqual) expect("nans_equal");
    while (take("where")) {
      if (peek() != "nonzero" && peek() != "positive") fail("'nonzero' or 'positive'");
      const std::vector<LaneExpression>& holes = rule.conditions.emplace_back(expression()).arguments;
      if (holes.size() != 1 || holes.front().kind != Kind::Hole) fail("a condition on one hole before this");
    }
    return rule;
  }

  LaneExpression expression(int depth = 0) {
    if (depth > kDeepest) fail("a shorter expression");
    if (peek().empty() || !isWordPart(peek().front())) fail("an expression");
    const std::string word = next();
    char* end = nullptr;
    if (const double number = std::strtod(word.c_str(), &end); *end == '\0')
      return {.kind = Kind::Number, .number = number};
    if (!take("(")) return {word.starts_with('#') ? Kind::Hole : Kind::Register, word};
    const size_t dot = word.find('.');
    LaneExpression call{Kind::Call, word.substr(0, dot),
                        dot == std::string::npos ? "" : word.substr(dot + 1)};
    do {
      call.arguments.push_back(expression(depth + 1));
    } while (take(","));
    const auto isRegister = [](const LaneExpression& each) {
      return each.kind == Kind::Register || each.isInstruction();
    };
    if (call.isScalarFunction() &&
        (call.arguments.size() != 2 || std::ranges::any_of(call.arguments, isRegister)))
      fail("two holes or numbers before this");
    expect(")");
    return call;
  }

  static bool isWordPart(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_.#-").find(c) != std::string_view::npos;
  }

  /// The next token; empty at the end. A comment starts with `# `.
  std::string_view peek() {
    while (at_ < text_.size() &&
           (std::isspace(static_cast<unsigned char>(text_[at_])) != 0 || text_.substr(at_, 2) == "# "))
      at_ = text_[at_] == '#' ? std::min(text_.find('\n', at_), text_.size()) : at_ + 1;
    size_t end = at_;
    while (end < text_.size() && isWordPart(text_[end])) ++end;
    return text_.substr(at_, end > at_ ? end - at_ : text_.substr(at_, 2) == "=>" ? 2 : 1);
  }

  std::string next() {
    const std::string token(peek());
    at_ += token.size();
    return token;
  }

  bool take(std::string_view token) { return peek() == token && !next().empty(); }

  void expect(std::string_view token) {
    if (!take(token)) fail(fmt::format("'{}'", token));
  }

  [[nodiscard]] Location here() {
    peek();
    const std::string_view before = text_.substr(0, at_);
    const auto line = static_cast<int>(std::ranges::count(before, '\n')) + 1;
    return {file_, line, static_cast<int>(at_ - before.rfind('\n'))};
  }

  [[noreturn]] void fail(const std::string& wanted) { throw Error(here(), "expected " + wanted); }

  std::string_view text_;
  std::shared_ptr<const std::string> file_;
  size_t at_ = 0;
};

}  // namespace

std::vector<LaneRule> parseLaneRules(const NamedText& file) { return Parser(file).parse(); }

std::vector<LaneExpression> variablesOf(const LaneExpression& expression) {
  if (expression.kind == Kind::Register || expression.kind == Kind::Hole) return {expression};
  std::vector<LaneExpression> all;
  for (const LaneExpression& argument : expression.arguments) {
    for (LaneExpression& each : variablesOf(argument)) {
      if (std::ranges::count(all, each) == 0) all.push_back(std::move(each));
    }
  }
  return all;
}

std::string spelling(const LaneExpression& expression) {
  if (expression.kind == Kind::Number) return fmt::format("{}", expression.number);
  if (expression.kind != Kind::Call) return expression.name;
  std::vector<std::string> arguments;
  for (const LaneExpression& argument : expression.arguments) arguments.push_back(spelling(argument));
  return fmt::format("{}{}{}({})", expression.name, expression.option.empty() ? "" : ".", expression.option,
                     fmt::join(arguments, ", "));
}

std::string spelling(std::span<const LaneRule> rules) {
  std::string text;
  std::string last;
  for (const LaneRule& rule : rules) {
    std::vector<std::string_view> types;
    for (const ir::Element type : rule.types) types.push_back(ir::spelling(type));
    std::string heading = fmt::format("\nrule {} for T in [{}]{}", rule.name, fmt::join(types, ", "),
                                      rule.needsNansEqual ? " given nans_equal" : "");
    for (const LaneExpression& condition : rule.conditions) heading += " where " + spelling(condition);
    if (heading != last) text += heading + "\n";
    last = std::move(heading);
    text += fmt::format("  {} => {}\n", spelling(rule.pattern), spelling(rule.result));
  }
  return text;
}

const std::vector<LaneRule>& builtinLaneRules() {
  static const std::vector<LaneRule> kRules = [] {
    std::vector<LaneRule> all;
    for (const NamedText& file : embedded::laneRules())
      std::ranges::move(parseLaneRules(file), std::back_inserter(all));
    return all;
  }();
  return kRules;
}

}  // namespace lanesmith::opt

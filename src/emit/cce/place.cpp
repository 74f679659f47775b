// New code in the place of the author's, behind the tests that it needs.
#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/cce/printer.h"
#include "emit/splicer.h"
#include "front/cce/header.h"

namespace lanesmith::emit {
namespace {

using front::cce::TemplateArgument;

constexpr std::string_view kScope = "__VEC_SCOPE__";
constexpr size_t kCommentWidth = 100;

/// For each template parameter, the values that it may have.
using Case = std::vector<std::set<std::string>>;

/// The versions that have one body.
struct Branch {
  const Version* version = nullptr;
  Lines body;
  std::vector<Case> cases;
};

void append(Lines& lines, Lines more, int deeper) {
  for (Line& each : more) {
    each.depth += deeper;
    lines.push_back(std::move(each));
  }
}

/// Joins the cases that differ in one parameter.
void join(std::vector<Case>& cases) {
  for (size_t i = 0; i < cases.size(); ++i) {
    for (size_t k = i + 1; k < cases.size(); ++k) {
      const auto [own, other] = std::ranges::mismatch(cases[i], cases[k]);
      if (own != cases[i].end() && !std::equal(own + 1, cases[i].end(), other + 1)) continue;
      if (own != cases[i].end()) own->merge(*other);
      cases.erase(cases.begin() + static_cast<ptrdiff_t>(k));
      return join(cases);
    }
  }
}

std::string anyOf(const std::vector<std::string>& tests, bool isInner) {
  return fmt::format(fmt::runtime(isInner && tests.size() > 1 ? "({})" : "{}"), fmt::join(tests, " || "));
}

/// Empty if it holds for all arguments. With `isInner` it can be an operand of `&&`.
std::string conditionOf(const Branch& branch, const cce::Style& style, bool isInner = false) {
  std::vector<std::string> alternatives;
  for (const Case& each : branch.cases) {
    std::vector<std::vector<std::string>> parts;
    for (size_t i = 0; i < each.size(); ++i) {
      if (each[i] == std::set<std::string>{"false", "true"}) continue;
      const TemplateArgument& parameter = branch.version->arguments[i];
      std::vector<std::string>& tests = parts.emplace_back();
      for (const std::string& value : each[i]) {
        tests.push_back(parameter.isType   ? style.sameType(parameter.name, value)
                        : value == "true"  ? parameter.name
                        : value == "false" ? "!" + parameter.name
                                           : parameter.name + " == " + value);
      }
    }
    if (parts.empty()) return "";
    std::vector<std::string> all;
    for (const std::vector<std::string>& tests : parts)
      all.push_back(anyOf(tests, parts.size() > 1 || (isInner && branch.cases.size() == 1)));
    alternatives.push_back(fmt::format(
        fmt::runtime(branch.cases.size() > 1 && all.size() > 1 ? "({})" : "{}"), fmt::join(all, " && ")));
  }
  return anyOf(alternatives, isInner);
}

/// With each type that the author does not spell out as the template parameter that it is.
Lines generic(const Version& version, const cce::Style& style) {
  std::map<std::string, std::string> parameters;
  for (const TemplateArgument& each : version.arguments) {
    const bool isForScalars = each.value == "uint16_t" || each.value == "uint32_t" ||
                              each.value == "int32_t" || each.value == "int64_t";
    if (!each.isType || isForScalars || style.mentions(each.value)) continue;
    if (style.mentions(each.name) && !style.mentions(parameters[each.value]))
      parameters[each.value] = each.name;
    if (parameters[each.value].empty())
      parameters[each.value] = each.value == "float" ? each.value : each.name;
  }
  Lines body = version.body;
  for (Line& line : body) line.code = cce::replaceWords(line.code, parameters);
  return body;
}

Lines commentOf(const std::vector<std::string>& notes) {
  Lines lines;
  const std::string text = fmt::to_string(fmt::join(notes, " "));
  for (std::string_view rest = text; !rest.empty();) {
    const size_t end =
        rest.size() <= kCommentWidth ? rest.size() : std::min(rest.rfind(' ', kCommentWidth), rest.size());
    lines.push_back({"", fmt::format("// {}", rest.substr(0, end))});
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return lines;
}

Lines commented(const Branch& branch) {
  Lines lines = commentOf(branch.version->notes);
  append(lines, branch.body, 0);
  return lines;
}

/// One chain of tests, with the original once, at its end.
Lines chosenAmong(const std::vector<Branch>& branches, Lines original, const cce::Style& style) {
  Lines lines;
  for (const Branch& branch : branches) {
    const std::string& guard = branch.version->guard;
    const std::string types = conditionOf(branch, style);
    const bool hasBoth = !guard.empty() && !types.empty();
    const std::string test = guard.empty() ? fmt::format("constexpr ({})", types)
                             : !hasBoth    ? fmt::format("({})", guard)
                                        : fmt::format("({} && {})", conditionOf(branch, style, true), guard);
    lines.push_back({fmt::format("{}if {} {{", lines.empty() ? "" : "} else ", test)});
    append(lines, commentOf(branch.version->notes), 1);
    // The new code need not compile for other types.
    if (hasBoth) append(lines, {{fmt::format("if constexpr ({}) {{", types)}}, 1);
    append(lines, branch.body, hasBoth ? 2 : 1);
    if (hasBoth) append(lines, {{"}"}}, 1);
  }
  lines.push_back({"} else {"});
  append(lines, std::move(original), 1);
  lines.push_back({"}"});
  return lines;
}

}  // namespace

std::string Replacement::appliedTo(std::string_view file) const {
  Splicer splicer(file);
  splicer.replace(span, text);
  return std::move(splicer).finish();
}

Place::Place(std::string_view text, const ir::Function& function, Dialect dialect)
    : text_(text),
      dialect_(dialect),
      function_(function.span),
      braces_(function.bodySpan),
      file_(*function.location.file) {}

Place::Place(std::string_view text, const front::cce::Site& site, Dialect dialect)
    : text_(text),
      dialect_(dialect),
      function_(site.function),
      braces_(site.span),
      isScope_(site.ordinal > 0),
      hasNeighbours_(site.scopes > 1),
      file_(*site.location.file) {}

std::string Place::obstacle() const {
  const bool isWritten = !braces_.empty() && braces_.end <= text_.size() &&
                         function_.begin <= braces_.begin && braces_.end <= function_.end &&
                         text_[braces_.begin] == '{' && text_[braces_.end - 1] == '}';
  if (!isWritten) return "its text comes from a macro";
  const std::vector<front::cce::Word> before =
      front::cce::wordsOf(text_.substr(function_.begin, braces_.begin - function_.begin));
  if (isScope_ && (before.empty() || before.back().text != kScope)) return "its text comes from a macro";
  const std::vector<front::cce::Word> words =
      front::cce::wordsOf(text_.substr(braces_.begin, braces_.end - braces_.begin));
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i].text == "#" && words[i + 1].text != "pragma") return "it has a preprocessor directive";
  }
  return "";
}

Lines Place::print(const isa::Isa& isa, const ir::Function& function) const {
  return cce::Printer(isa, function, {dialect_, text_, braces_}, {file_, text_, braces_})
      .printBody(text_.substr(function_.begin, braces_.begin - function_.begin));
}

Lines Place::print(const isa::Isa& isa, const ir::Function& function,
                   const front::cce::Instance& instance) const {
  cce::Words avoided = cce::wordsIn(text_.substr(function_.begin, braces_.begin - function_.begin));
  avoided.merge(cce::wordsIn(text_.substr(braces_.end, function_.end - braces_.end)));
  return cce::Printer(isa, function, {dialect_, text_, braces_}, {file_, text_, braces_})
      .printScope(instance, isScope_, avoided);
}

/// The author's lines, less their margin. They are held as comments, which nothing breaks.
Lines Place::original() const {
  const size_t begin = isScope_ ? text_.rfind(kScope, braces_.begin) : braces_.begin + 1;
  std::string_view rest = text_.substr(begin, braces_.end - (isScope_ ? 0 : 1) - begin);
  const std::string margin =
      isScope_ ? cce::marginAt(text_, begin)
               : cce::marginAt(text_, function_.begin) + cce::Style(dialect_, text_, braces_).indent();
  Lines lines;
  while (!rest.empty()) {
    std::string_view row = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(row.size() + 1, rest.size()));
    row = row.substr(0, row.find_last_not_of(" \t\r") + 1);
    row.remove_prefix(std::min({row.find_first_not_of(" \t"), margin.size(), row.size()}));
    if (!row.empty() || (!lines.empty() && !rest.empty())) lines.push_back({"", std::string(row)});
  }
  return lines;
}

Replacement Place::replace(const std::vector<Version>& versions) const {
  const cce::Style style(dialect_, text_, braces_);
  std::vector<Branch> branches;
  for (const Version& version : versions) {
    Lines body = generic(version, style);
    auto same = std::ranges::find_if(branches, [&](const Branch& each) {
      return each.body == body && each.version->guard == version.guard;
    });
    if (same == branches.end()) same = branches.insert(same, {&version, std::move(body)});
    Case& own = same->cases.emplace_back();
    for (const TemplateArgument& argument : version.arguments) own.push_back({argument.value});
    join(same->cases);
  }

  const bool isBare = branches.front().version->guard.empty() && conditionOf(branches.front(), style).empty();
  Lines lines = isBare ? commented(branches.front()) : chosenAmong(branches, original(), style);

  const size_t begin = isScope_ ? text_.rfind(kScope, braces_.begin) : braces_.begin;
  const std::string_view last =
      isScope_ ? front::cce::wordsOf(text_.substr(function_.begin, begin - function_.begin)).back().text : "";
  const auto declares = [](const Line& line) { return line.depth == 0 && line.code.ends_with(';'); };
  // The scope may be the whole body of an `if`, and another scope's new constants may have the same names.
  const bool needsBraces = (last != ";" && last != "{" && last != "}") ||
                           (isBare && hasNeighbours_ && std::ranges::any_of(lines, declares));
  if (needsBraces) {
    Lines inner = std::exchange(lines, {{"{"}});
    append(lines, std::move(inner), 1);
    lines.push_back({"}"});
  }
  const std::string margin = cce::marginAt(text_, isScope_ ? begin : function_.begin);
  return {{begin, braces_.end}, style.render(lines, margin).substr(margin.size())};
}

}  // namespace lanesmith::emit

#include "emit/cce/style.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "emit/splicer.h"
#include "front/cce/header.h"
#include "front/cce/project/outline.h"
#include "support/text.h"

namespace lanesmith::emit::cce {
namespace {

using front::cce::Word;

constexpr size_t kLineWidth = 120;

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// These lie in `AscendC` itself, and all other names in its register API.
bool isOfLibrary(std::string_view name) {
  return name == "RoundMode" || name == "CMPMODE" || name == "ReduceType" || name == "IsSameType" ||
         name == "SpecialPurposeReg" || name.ends_with("CtrlSpr");
}

/// The namespaces before word `at`, such as `AscendC::Reg::`.
std::string prefixOf(const std::vector<Word>& words, size_t at) {
  std::string prefix;
  for (;
       at >= 3 && words[at - 1].text == ":" && words[at - 2].text == ":" && isIdentifier(words[at - 3].text);
       at -= 3)
    prefix.insert(0, std::string(words[at - 3].text) + "::");
  return prefix;
}

/// The place after a comma or a logical operator, in as few brackets as can be, at which to break `code`.
size_t breakOf(std::string_view code, size_t room) {
  size_t best = 0;
  int bestDepth = 0;
  int depth = 0;
  for (size_t i = 1; i < std::min(room, code.size()); ++i) {
    const char c = code[i - 1];
    const bool isBracket = i >= 2 && code[i - 2] != ' ' && code[i - 2] != '-';
    depth += c == '(' || (c == '<' && isBracket) ? 1 : c == ')' || (c == '>' && isBracket) ? -1 : 0;
    const std::string_view before = code.substr(0, i);
    const bool opensCall = before.ends_with(">(") && code[i] != ')';
    const bool separates = code[i] == ' ' && (c == ',' || before.ends_with("&&") || before.ends_with("||") ||
                                              before.ends_with(" ="));
    if (!opensCall && !separates) continue;
    if (best < room / 3 || depth <= bestDepth) std::tie(best, bestDepth) = std::pair(i, depth);
  }
  return best;
}

}  // namespace

Words wordsIn(std::string_view text) {
  Words all;
  for (const Word& word : front::cce::wordsOf(text)) all.emplace(word.text);
  return all;
}

bool isIdentifier(std::string_view text) {
  return !text.empty() && !isDigit(text.front()) && std::ranges::all_of(text, isWordCharacter);
}

std::string replaceWords(std::string_view code, const std::map<std::string, std::string>& words) {
  std::string result;
  while (!code.empty()) {
    const auto length = static_cast<size_t>(std::ranges::find_if_not(code, isWordCharacter) - code.begin());
    const std::string word(code.substr(0, std::max<size_t>(length, 1)));
    const auto found = words.find(word);
    result += found == words.end() ? word : found->second;
    code.remove_prefix(word.size());
  }
  return result;
}

std::string marginAt(std::string_view text, size_t offset) { return Splicer(text).indentAt(offset); }

Style::Style(Dialect dialect) : dialect_(dialect), indent_(isAscendC() ? "    " : "  ") { nameTypes(); }

Style::Style(Dialect dialect, std::string_view text, const ir::Span& braces) : Style(dialect) {
  const std::string_view own = text.substr(braces.begin, braces.end - braces.begin);
  file_ = wordsIn(text);
  replaced_ = wordsIn(own);
  const std::string outer = marginAt(text, braces.end - 1);
  for (const Word& word : front::cce::wordsOf(own)) {
    const std::string inner = marginAt(text, static_cast<size_t>(word.text.data() - text.data()));
    if (word.line == 1 || word.isInDirective) continue;
    if (inner.size() > outer.size() && inner.starts_with(outer)) indent_ = inner.substr(outer.size());
    break;
  }
  const size_t scope = text.rfind("__VEC_SCOPE__", braces.end);
  scopeBraceHasOwnLine_ = scope != std::string_view::npos && text.find('\n', scope) < text.find('{', scope);
  incrementsAfter_ = own.find("++)") != std::string_view::npos;
  learnNamespaces(text, braces);
  nameTypes();
}

void Style::learnNamespaces(std::string_view text, const ir::Span& braces) {
  const std::vector<Word> words = front::cce::wordsOf(text.substr(0, braces.end));
  bool usesLibraryNamespace = false;
  std::map<std::string, int> uses;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string prefix = prefixOf(words, i);
    const bool isInside = words[i].text.data() >= text.data() + braces.begin;
    if (isInside) prefixes_.try_emplace(std::string(words[i].text), prefix);
    if (prefix.ends_with("Reg::") || prefix.ends_with("MicroAPI::")) uses[prefix] += isInside ? 1000 : 1;
    const size_t first = i - 3 * static_cast<size_t>(std::ranges::count(prefix, ':') / 2);
    if (first < 2 || words[first - 1].text != "namespace" || words[first - 2].text != "using" ||
        i + 1 == words.size() || words[i + 1].text != ";") {
      continue;
    }
    usesLibraryNamespace |= words[i].text == "AscendC";
    usesRegisterNamespace_ |= words[i].text == "Reg" || words[i].text == "MicroAPI";
  }
  const auto commonest = std::ranges::max_element(uses, {}, [](const auto& each) { return each.second; });
  registerPrefix_ = commonest != uses.end() ? commonest->first
                    : usesLibraryNamespace  ? "Reg::"
                                            : "AscendC::Reg::";
  usesRegisterNamespace_ &= commonest == uses.end() || commonest->second < 1000;
  const bool isSpeltOut = registerPrefix_.starts_with("AscendC::") && !usesLibraryNamespace;
  libraryPrefix_ = isSpeltOut ? "AscendC::" : "";
}

void Style::nameTypes() {
  types_.clear();
  if (mentions("__local_mem__") && !mentions("__ubuf__")) types_["__ubuf__"] = "__local_mem__";
  if (!isAscendC()) return;
  types_.insert({{"float8_e4m3_t", "fp8_e4m3fn_t"},
                 {"float8_e5m2_t", "fp8_e5m2_t"},
                 {"float8_e8m0_t", "fp8_e8m0_t"},
                 {"float4_e1m2x2_t", "fp4x2_e1m2_t"},
                 {"float4_e2m1x2_t", "fp4x2_e2m1_t"},
                 {"vector_bool", qualified("MaskReg")},
                 {"vector_s4x2", qualified("RegTensor") + "<int4x2_t>"},
                 {"vector_align", qualified("UnalignReg")}});
  for (const front::cce::TypeNames& names : front::cce::typeNames())
    types_[std::string(names.vector)] = fmt::format("{}<{}>", qualified("RegTensor"), respell(names.scalar));
}

std::string Style::increment(const std::string& counter) const {
  return incrementsAfter_ ? counter + "++" : "++" + counter;
}

std::string Style::qualified(const std::string& name, bool isFoundByArguments) const {
  const auto seen = prefixes_.find(name);
  if (isOfLibrary(name)) return (seen != prefixes_.end() ? seen->second : libraryPrefix_) + name;
  // Ascend C has functions on tensors under the same names, so a bare one may have been another function.
  const bool isType =
      name.starts_with("Mask") || name.ends_with("Mask") || name.ends_with("Dist") || name == "RegTensor";
  const bool isBare = seen != prefixes_.end() && seen->second.empty() && (isFoundByArguments || isType);
  return isBare || usesRegisterNamespace_ ? name : registerPrefix_ + name;
}

bool Style::prefersOlder(const std::string& current, const std::string& older) const {
  if (mentions(older) != mentions(current) && (mentions(older) || !older.starts_with("Mask")))
    return mentions(older);
  return file_.contains("DataCopy") && !file_.contains("LoadAlign") && !file_.contains("StoreAlign");
}

std::string Style::sameType(const std::string& one, const std::string& other) const {
  if (file_.contains("is_same_v") && file_.contains("std") && !file_.contains("IsSameType"))
    return fmt::format("std::is_same_v<{}, {}>", one, other);
  return isAscendC() ? fmt::format("{}<{}, {}>::value", qualified("IsSameType"), one, other)
                     : fmt::format("__is_same({}, {})", one, other);
}

std::string Style::render(const Lines& lines, const std::string& margin) const {
  std::string text;
  for (const Line& line : lines) {
    if (&line != &lines.front()) text += '\n';
    if (line.code.empty() && line.comment.empty()) continue;
    std::string start = margin;
    for (int level = 0; level < line.depth; ++level) start += indent_;
    std::string_view code = line.code;
    for (bool isFirst = true; start.size() + code.size() > kLineWidth && start.size() < kLineWidth;
         isFirst = false) {
      const size_t at = breakOf(code, kLineWidth - start.size());
      if (at == 0) break;
      text += fmt::format("{}{}\n", start, code.substr(0, at));
      code.remove_prefix(at + (code[at] == ' ' ? 1 : 0));
      if (isFirst) start += indent_;
    }
    text +=
        fmt::format("{}{}{}{}", start, code, code.empty() || line.comment.empty() ? "" : " ", line.comment);
  }
  return text;
}

}  // namespace lanesmith::emit::cce

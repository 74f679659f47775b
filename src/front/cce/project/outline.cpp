#include "front/cce/project/outline.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "support/digest.h"

namespace lanesmith::front::cce {
namespace {

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The length of the comment, string or word that `text` starts with.
size_t extentOf(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(end < text.size() && text[end] == '\n' ? end : end + 1, text.size());
  }
  while (isWordCharacter(text[0]) && end < text.size() && isWordCharacter(text[end])) ++end;
  return end;
}

/// What follows the word `include`, less its quotes or brackets.
std::string includedName(std::string_view rest) {
  rest = rest.substr(0, rest.find('\n'));
  const size_t open = rest.find_first_of("\"<");
  if (open == std::string_view::npos) return "";
  return std::string(rest.substr(open + 1, rest.find_first_of("\">", open + 1) - open - 1));
}

/// The name before the first `(` that follows `words[from]`.
std::string functionAfter(std::span<const Word> words, size_t from) {
  const auto open = std::ranges::find(words.subspan(from), "(", &Word::text);
  return open == words.end() ? "" : std::string(std::prev(open)->text);
}

}  // namespace

std::vector<Word> wordsOf(std::string_view text) {
  std::vector<Word> words;
  int line = 1;
  bool isInDirective = false;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, extentOf(text));
    text.remove_prefix(piece.size());
    if (piece == "#") isInDirective = true;
    if (piece == "\n" && !words.empty() && (words.back().text != "\\" || words.back().line != line))
      isInDirective = false;
    const bool isCode = std::isspace(static_cast<unsigned char>(piece[0])) == 0 &&
                        (piece.size() == 1 || isWordCharacter(piece[0]));
    if (isCode) words.push_back({piece, line, isInDirective});
    line += static_cast<int>(std::ranges::count(piece, '\n'));
  }
  return words;
}

Outline::Outline(std::string_view text) : digest(lanesmith::digest(text)) {
  const std::vector<Word> words = wordsOf(text);
  const auto at = [&](size_t i) { return i < words.size() ? words[i].text : ""; };
  size_t function = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i].text;
    if (std::isupper(static_cast<unsigned char>(word[0])) != 0) {
      named.emplace(word);
      const bool isClass = (at(i - 1) == "struct" || at(i - 1) == "class") && at(i + 1) != ";";
      if (isClass || at(i - 1) == "define" || (at(i + 1) == "=" && at(i + 2) != "=")) defined.emplace(word);
    }
    if (word == "include" && at(i - 1) == "#")
      includes.push_back(includedName(text.substr(word.data() - text.data())));
    hasEntry |= word == "__global__";
    hasDeviceCode |= word == "__aicore__";
    isAscendC |= word == "AscendC" || word == "MicroAPI";
    if (word == "__aicore__" || word == "__simd_vf__") function = i;
    if (words[i].isInDirective || (word != "__VEC_SCOPE__" && word != "__simd_vf__")) continue;
    size_t end = i;
    while (end + 1 < words.size() && at(end) != "{" && at(end) != ";") ++end;
    if (at(end) == "{" || word == "__VEC_SCOPE__")
      marks.push_back({words[i].line, words[end].line, function == 0 ? "" : functionAfter(words, function),
                       words[function].line, static_cast<size_t>(word.data() - text.data())});
  }
}

}  // namespace lanesmith::front::cce

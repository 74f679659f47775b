#include "emit/cce/comments.h"

#include <algorithm>
#include <utility>

#include "front/cce/project/outline.h"

namespace lanesmith::emit::cce {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

int linesIn(std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); }

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t\r\n\\") + 1));
}

/// The comments in the text between two words, by their offsets. A string ends the search.
std::vector<std::pair<size_t, std::string_view>> commentsIn(std::string_view gap) {
  std::vector<std::pair<size_t, std::string_view>> found;
  for (size_t at = gap.find_first_not_of(kSpace); at < gap.size() && gap[at] == '/';
       at = gap.find_first_not_of(kSpace, at + found.back().second.size())) {
    const bool isBlock = gap.substr(at).starts_with("/*");
    const size_t end = std::min(isBlock ? gap.find("*/", at + 2) : gap.find('\n', at), gap.size());
    found.emplace_back(at, gap.substr(at, end + (isBlock ? 2 : 0) - at));
  }
  return found;
}

}  // namespace

Comments::Comments(std::string file, std::string_view text, const ir::Span& braces)
    : file_(std::move(file)), first_(1 + linesIn(text.substr(0, braces.begin))) {
  const std::string_view own = text.substr(braces.begin, braces.end - braces.begin);
  last_ = first_ + linesIn(own);
  const std::vector<front::cce::Word> words = front::cce::wordsOf(own);
  int statement = first_;
  size_t paragraph = 0;  // The comments from this one on speak of the code that is being passed.
  for (size_t i = 1; i < words.size(); ++i) {
    const front::cce::Word& before = words[i - 1];
    const std::string_view gap(before.text.data() + before.text.size(), words[i].text.data());
    const int line = first_ + words[i].line - 1;
    const auto found = commentsIn(gap);
    const auto isAbove = [&](const auto& each) { return i == 1 || linesIn(gap.substr(0, each.first)) > 0; };
    if (words[i].text == "}" || words[i].line > before.line + 1 || std::ranges::any_of(found, isAbove))
      paragraph = comments_.size();
    for (const auto& each : found) {
      const std::string name(i >= 2 && before.text == ";" ? words[i - 2].text : "");
      if (isAbove(each)) {
        comments_.push_back({std::string(each.second), true, line, line});
      } else if (linesIn(each.second) == 0 && words[i].line > before.line) {
        comments_.push_back({trimmed(each.second), false, statement, first_ + before.line - 1, name});
      }
    }
    for (size_t k = paragraph; k < comments_.size(); ++k) {
      if (comments_[k].isAbove) comments_[k].last = line;
    }
    const bool ends = before.text == ";" || before.text == "{" || before.text == "}";
    if (ends && words[i].line > before.line) statement = line;
  }
}

int Comments::lineOf(const Location& where) const {
  int line = 0;
  for (const Location* at = &where; at != nullptr; at = at->calledFrom.get()) {
    if (at->file && *at->file == file_ && at->line >= first_ && at->line <= last_) line = at->line;
  }
  return line;
}

std::vector<std::string> Comments::above(const Location& where) {
  const int line = lineOf(where);
  std::vector<std::string> lines;
  for (Comment& each : comments_) {
    if (!each.isAbove || line < each.first || line > each.last) continue;
    const std::string whole = std::exchange(each.text, {});
    for (std::string_view rest = whole; !rest.empty();) {
      const std::string_view row = rest.substr(0, rest.find('\n'));
      const std::string text = trimmed(row);
      lines.push_back(text.starts_with('*') ? " " + text : text);
      rest.remove_prefix(std::min(row.size() + 1, rest.size()));
    }
  }
  return lines;
}

std::string Comments::beside(const Location& where) {
  const int line = lineOf(where);
  const auto found = std::ranges::find_if(comments_, [&](const Comment& each) {
    return !each.isAbove && line >= each.first && line <= each.last;
  });
  return found == comments_.end() ? "" : std::exchange(found->text, {});
}

std::string Comments::besideDeclarationOf(const std::string& name) {
  const auto found = std::ranges::find(comments_, name, &Comment::lastName);
  return found == comments_.end() ? "" : std::exchange(found->text, {});
}

}  // namespace lanesmith::emit::cce

#include "driver/scan/diff.h"

#include <algorithm>

#include <fmt/format.h>

#include "emit/splicer.h"

namespace lanesmith::driver {
namespace {

constexpr size_t kContext = 3;

using Rows = std::vector<std::string_view>;

struct Edit {
  char mark;  ///< A space, `-` or `+`.
  std::string_view row;
};

/// Each with its line end.
Rows rowsOf(std::string_view text) {
  Rows rows;
  for (; !text.empty(); text.remove_prefix(rows.back().size()))
    rows.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  return rows;
}

/// By a longest common subsequence of the rows between the first and the last that differ.
std::vector<Edit> editsOf(const Rows& old, const Rows& now) {
  const auto first = static_cast<size_t>(std::ranges::mismatch(old, now).in1 - old.begin());
  size_t oldEnd = old.size();
  size_t nowEnd = now.size();
  for (; oldEnd > first && nowEnd > first && old[oldEnd - 1] == now[nowEnd - 1]; --oldEnd) --nowEnd;
  std::vector common(oldEnd - first + 1, std::vector<uint32_t>(nowEnd - first + 1));
  const auto length = [&](size_t i, size_t k) -> uint32_t& { return common[i - first][k - first]; };
  for (size_t i = oldEnd; i-- > first;) {
    for (size_t k = nowEnd; k-- > first;)
      length(i, k) =
          old[i] == now[k] ? length(i + 1, k + 1) + 1 : std::max(length(i + 1, k), length(i, k + 1));
  }
  std::vector<Edit> edits;
  for (size_t i = 0, k = 0; i < old.size() || k < now.size();) {
    if (i < first || (i >= oldEnd && k >= nowEnd) || (i < oldEnd && k < nowEnd && old[i] == now[k])) {
      edits.push_back({' ', old[i++]});
      ++k;
    } else if (k == nowEnd || (i < oldEnd && length(i + 1, k) >= length(i, k + 1))) {
      edits.push_back({'-', old[i++]});
    } else {
      edits.push_back({'+', now[k++]});
    }
  }
  return edits;
}

}  // namespace

std::string hunksOf(std::string_view text, const std::vector<emit::Replacement>& replacements) {
  emit::Splicer splicer(text);
  for (const emit::Replacement& each : replacements) splicer.replace(each.span, each.text);
  const std::string changed = std::move(splicer).finish();
  const std::vector<Edit> edits = editsOf(rowsOf(text), rowsOf(changed));
  const auto count = [&](size_t begin, size_t end, char absent) {
    return std::ranges::count_if(std::span(edits).subspan(begin, end - begin),
                                 [&](const Edit& each) { return each.mark != absent; });
  };
  std::string hunks;
  for (size_t at = 0; at < edits.size(); ++at) {
    if (edits[at].mark == ' ') continue;
    const size_t begin = at - std::min(at, kContext);
    for (size_t next = at; next < edits.size() && next <= at + 2 * kContext + 1; ++next) {
      if (edits[next].mark != ' ') at = next;
    }
    const size_t end = std::min(at + kContext + 1, edits.size());
    hunks += fmt::format("@@ -{},{} +{},{} @@\n", count(0, begin, '+') + 1, count(begin, end, '+'),
                         count(0, begin, '-') + 1, count(begin, end, '-'));
    for (const Edit& each : std::span(edits).subspan(begin, end - begin))
      hunks += fmt::format("{}{}{}", each.mark, each.row,
                           each.row.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  }
  return hunks;
}

std::string diffHeader(const std::string& path) {
  const auto named = [&](const char* side) {
    std::string quoted;
    for (const char c : path)
      quoted += c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' '
                    ? fmt::format("\\{:03o}", static_cast<int>(c))
                    : std::string(1, c);
    return quoted == path && path.find(' ') == std::string::npos ? side + path
                                                                 : fmt::format("\"{}{}\"", side, quoted);
  };
  return fmt::format("diff --git {0} {1}\n--- {0}\n+++ {1}\n", named("a/"), named("b/"));
}

}  // namespace lanesmith::driver

#include "support/table.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

namespace lanesmith {
namespace {

bool isNumber(const std::string& cell) {
  return cell.find_first_not_of("0123456789+-.,%x") == std::string::npos;
}

}  // namespace

std::string escapeMarkdown(std::string_view text) {
  const auto inWord = [text](size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string escaped;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '<' || c == '&') {
      escaped += c == '<' ? "&lt;" : "&amp;";
      continue;
    }
    // An underscore inside a word, as in PK4_B32, marks nothing.
    const bool marks = c == '_' ? !inWord(i - 1) || !inWord(i + 1)
                                : std::string_view("\\`*[]|~").find(c) != std::string_view::npos;
    if (marks) escaped += '\\';
    escaped += std::iscntrl(static_cast<unsigned char>(c)) != 0 ? ' ' : c;
  }
  return escaped;
}

std::string markdownTable(std::span<const TableRow> rows) {
  std::vector<std::string> lines(rows.size(), "|");
  std::string rule = "|";
  for (size_t column = 0; column < rows.front().size(); ++column) {
    std::vector<std::string> cells;
    for (const TableRow& row : rows) cells.push_back(escapeMarkdown(row[column]));
    const size_t width = std::ranges::max_element(cells, {}, &std::string::size)->size();
    const bool right = std::all_of(cells.begin() + 1, cells.end(), isNumber);
    for (size_t row = 0; row < rows.size(); ++row) {
      lines[row] +=
          right ? fmt::format(" {:>{}} |", cells[row], width) : fmt::format(" {:<{}} |", cells[row], width);
    }
    rule += std::string(width + 1, '-') + (right ? ":|" : "-|");
  }
  lines.insert(lines.begin() + 1, rule);
  std::string table;
  for (const std::string& line : lines) table += line + '\n';
  return table;
}

}  // namespace lanesmith

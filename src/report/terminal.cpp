#include "report/terminal.h"

#include <algorithm>

#include <fmt/format.h>

namespace lanesmith::report {
namespace {

constexpr std::string_view kLegend =
    "A number is the index of the input element that a lane holds or was computed from; 3+ mixes element 3 "
    "with\n"
    "later ones. '.' is zero, '*' anything else, '-' not written. A loop shows its first iteration.\n";

std::string labelIn(const Row& row, const Cell& cell) {
  return cell.fromInput() && cell.input != row.input ? cell.input + ":" + cell.label() : cell.label();
}

/// The columns before the lanes, for the heading and each row, padded to one width.
std::vector<std::string> captions(const Picture& picture) {
  std::vector<std::array<std::string, 5>> fields{{"line", "instruction", "result", "type", "from"}};
  for (const Row& row : picture.rows) {
    fields.push_back({row.line > 0 ? std::to_string(row.line) : "", row.instruction, row.target,
                      std::string(ir::spelling(row.element)), row.input});
  }
  std::vector<std::string> lines(fields.size());
  for (size_t column = 0; column < fields[0].size(); ++column) {
    size_t width = 0;
    for (const auto& row : fields) width = std::max(width, row[column].size());
    for (size_t i = 0; i < fields.size(); ++i) lines[i] += fmt::format("{:<{}}  ", fields[i][column], width);
  }
  return lines;
}

class LaneWriter {
 public:
  LaneWriter(const Picture& picture, const TerminalStyle& style, size_t indent)
      : style_(style), indent_(indent) {
    for (const Row& row : picture.rows) {
      for (const Cell& cell : row.cells) cellWidth_ = std::max(cellWidth_, labelIn(row, cell).size());
    }
    // Whole groups of four keep the parts of a conversion together.
    constexpr int64_t kGroup = 4;
    const int64_t room =
        (style.columns - static_cast<int64_t>(indent + kGap.size())) / static_cast<int64_t>(cellWidth_ + 1);
    perLine_ = static_cast<size_t>(std::max(2 * kGroup, (room - 1) / kGroup * kGroup));
  }

  [[nodiscard]] std::string write(const Row& row) const {
    const size_t count = row.cells.size();
    if (!style_.allLanes && count > perLine_ + 1)
      return cells(row, 0, perLine_) + std::string(kGap) + cells(row, count - 1, count);
    if (!style_.allLanes) return cells(row, 0, count);
    std::string text;
    for (size_t first = 0; first < count; first += perLine_) {
      if (first > 0) text += fmt::format("\n{:>{}}  ", fmt::format("lane {}", first), indent_ - 2);
      text += cells(row, first, std::min(count, first + perLine_));
    }
    return text;
  }

 private:
  static constexpr std::string_view kGap = " ... ";

  [[nodiscard]] std::string cells(const Row& row, size_t first, size_t end) const {
    constexpr int kFirstColour = 31;
    constexpr int kFaint = 2;
    std::string text;
    for (size_t i = first; i < end; ++i) {
      const Cell& cell = row.cells[i];
      const std::string label = fmt::format("{:>{}}", labelIn(row, cell), cellWidth_ + (i > first ? 1 : 0));
      text += style_.colour ? fmt::format("\x1b[{}m{}\x1b[0m",
                                          cell.fromInput() ? kFirstColour + cell.colour() : kFaint, label)
                            : label;
    }
    return text;
  }

  TerminalStyle style_;
  size_t indent_;
  size_t cellWidth_ = 1;
  size_t perLine_ = 0;
};

}  // namespace

std::string drawInTerminal(const Picture& picture, const TerminalStyle& style) {
  std::string text = "no instruction that runs reads or writes a vector\n";
  if (!picture.rows.empty()) {
    const std::vector<std::string> lines = captions(picture);
    const LaneWriter lanes(picture, style, lines[0].size());
    text = lines[0] + "lanes\n";
    for (size_t i = 0; i < picture.rows.size(); ++i)
      text += lines[i + 1] + lanes.write(picture.rows[i]) + '\n';
    text += fmt::format("\n{}", kLegend);
  }
  for (const std::string& note : picture.notes) text += fmt::format("note: {}\n", note);
  return text;
}

}  // namespace lanesmith::report

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lanesmith {

using TableRow = std::vector<std::string>;

/// `text` with whatever Markdown or HTML would act on made harmless, on one line.
[[nodiscard]] std::string escapeMarkdown(std::string_view text);

/// A Markdown table that also reads well in a terminal. The first row is the heading, and all have its
/// length. Cells are escaped, and a column of numbers is aligned to the right.
[[nodiscard]] std::string markdownTable(std::span<const TableRow> rows);

}  // namespace lanesmith

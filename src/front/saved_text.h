// Undoes what editors, terminals and web pages do to a kernel.
#pragma once

#include <string>

#include "support/files.h"

namespace lanesmith::front {

/// The text of `file` with spaces for all that is not the kernel: a byte-order mark, no-break and zero-width
/// spaces, terminal colours, and what lies outside its Markdown fences. Every line ends in a line feed, and
/// every byte keeps its offset. Throws `Error` for a file that is not UTF-8 text.
[[nodiscard]] std::string kernelText(const NamedText& file);

/// Follows the `/* */` comments that open at the start of a line. Elsewhere those two characters may be
/// prose.
class BlockComments {
 public:
  /// What the next `line` holds after such a comment.
  [[nodiscard]] std::string_view codeOf(std::string_view line);

 private:
  bool isOpen_ = false;
};

/// Calls `visit` with each line of `text`, less its indentation and its end.
template <typename Visit>
void forEachLine(std::string_view text, const Visit& visit) {
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    visit(line, at);
    at += line.size();
  }
}

}  // namespace lanesmith::front

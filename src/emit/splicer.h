#pragma once

#include <string>
#include <string_view>

#include "emit/printer.h"

namespace lanesmith::emit {

/// Replaces spans of a text, in that text's style of line end.
class Splicer {
 public:
  explicit Splicer(std::string_view text) : text_(text), crlf_(text.find("\r\n") != std::string_view::npos) {}

  /// The white space that starts the line of `offset`.
  [[nodiscard]] std::string indentAt(size_t offset) const;
  /// Spans must come in order.
  void replace(const ir::Span& span, std::string_view replacement);
  [[nodiscard]] std::string finish() &&;

 private:
  std::string_view text_;
  bool crlf_;
  std::string result_;
  size_t copied_ = 0;
};

/// `text`, with the body that `printer` prints in place of the one from which `original` was read.
[[nodiscard]] std::string withNewBody(std::string_view text, const ir::Function& original, Printer& printer);

}  // namespace lanesmith::emit

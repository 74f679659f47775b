// Markup that cannot be made from raw text by accident: a string that goes into it is escaped.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

namespace lanesmith::report {

class Html {
 public:
  Html() = default;
  /// Fills the `{}` of `pattern`, which is markup. Strings are escaped; numbers and `Html` go in as they are.
  template <size_t kSize, typename... Values>
  explicit Html(const char (&pattern)[kSize], const Values&... values)
      : markup_(fmt::format(fmt::runtime(pattern), prepare(values)...)) {}

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  [[nodiscard]] bool empty() const { return markup_.empty(); }

  /// A whole document, with its style and script inside it.
  [[nodiscard]] std::string asPage(std::string_view title) const;

 private:
  static std::string prepare(std::string_view text);
  static std::string_view prepare(const Html& html) { return html.markup_; }
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  static Number prepare(Number number) {
    return number;
  }

  std::string markup_;
};

/// A titled part of a page; nothing if `body` is empty.
[[nodiscard]] Html section(std::string_view title, const Html& body);
/// Nothing if there are no items.
[[nodiscard]] Html bulletList(const std::vector<std::string>& items);
/// A large figure over its caption.
[[nodiscard]] Html tile(std::string_view figure, std::string_view caption);
/// Text with line numbers, folded away under `title`.
[[nodiscard]] Html listing(std::string_view title, std::string_view text);
/// The top of a page. `verdict` may be empty.
[[nodiscard]] Html banner(std::string_view command, std::string_view subject, std::string_view verdict);

}  // namespace lanesmith::report

// Numbers from text, and counts and lists in words.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lanesmith {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

[[nodiscard]] constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// Nothing, unless all of `text` is one number that fits. An integer may be given a base.
template <typename Number, typename... Base>
[[nodiscard]] std::optional<Number> parseNumber(std::string_view text, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// `1 error`, `2 errors`.
[[nodiscard]] std::string counted(int64_t count, std::string_view noun);

/// `a, b and c`, for the conjunction "and".
[[nodiscard]] std::string enumerated(std::span<const std::string> items, std::string_view conjunction);

}  // namespace lanesmith

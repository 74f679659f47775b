#include "rules/json_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace lanesmith::rules {

std::string quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string quote(const std::vector<std::string>& texts) {
  Lines quoted;
  for (const std::string& text : texts) quoted.push_back(quote(text));
  return inlineArray(quoted);
}

std::string field(std::string_view name, std::string_view value) {
  return fmt::format("{}: {}", quote(name), value);
}

std::string inlineObject(const Lines& fields) { return fmt::format("{{{}}}", fmt::join(fields, ", ")); }

std::string inlineArray(const Lines& items) { return fmt::format("[{}]", fmt::join(items, ", ")); }

std::string block(std::string_view brackets, const Lines& items) {
  if (items.empty()) return std::string(brackets);
  std::string text(1, brackets.front());
  for (const char c : fmt::format("\n{}", fmt::join(items, ",\n"))) {
    text += c;
    if (c == '\n') text += "  ";
  }
  return text + '\n' + brackets.back();
}

}  // namespace lanesmith::rules

// JSON laid out by hand, so that a diff shows one fact a line. Values are passed as JSON text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lanesmith::rules {

using Lines = std::vector<std::string>;

[[nodiscard]] std::string quote(std::string_view text);
/// An array of strings on one line.
[[nodiscard]] std::string quote(const std::vector<std::string>& texts);
[[nodiscard]] std::string field(std::string_view name, std::string_view value);
[[nodiscard]] std::string inlineObject(const Lines& fields);
[[nodiscard]] std::string inlineArray(const Lines& items);
/// `items` between the two `brackets`, one a line, each indented.
[[nodiscard]] std::string block(std::string_view brackets, const Lines& items);

}  // namespace lanesmith::rules

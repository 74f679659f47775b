#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lanesmith {

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string enumerated(std::span<const std::string> items, std::string_view conjunction) {
  if (items.size() < 2) return items.empty() ? "" : items[0];
  return fmt::format("{} {} {}", fmt::join(items.first(items.size() - 1), ", "), conjunction, items.back());
}

}  // namespace lanesmith

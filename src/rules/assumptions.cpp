#include "rules/assumptions.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "prove/wording.h"

namespace lanesmith::rules {
namespace {

using prove::wording::Assumption;

/// A table of version 1 has only these words to know them by. They never change.
constexpr auto kFirstWordings = std::to_array<Assumption>({
    {"pointers",
     "pointer arguments are 32-byte aligned, point at the start of their buffers and do not overlap"},
    {"over-read", "a load through a pointer argument may read up to {} bytes past what the source touches"},
    {"ctrl", "VPTO and VMI start with CTRL bit 60 clear, so that `sat` decides saturation"},
    {"ordering",
     "accesses are ordered by a data dependence, by the end of a vector scope, and within one DMA pipe"},
    {"zero-gaps", "the gap lanes of register arguments are zero"},
});

/// Empty if `line` is none of `known`.
std::string_view idAmong(std::span<const Assumption> known, std::string_view line) {
  const auto found = std::ranges::find_if(known, [&](const Assumption& assumption) {
    const size_t hole = assumption.text.find("{}");
    if (hole == std::string_view::npos) return line == assumption.text;
    return line.starts_with(assumption.text.substr(0, hole)) &&
           line.ends_with(assumption.text.substr(hole + 2));
  });
  return found == known.end() ? std::string_view() : found->id;
}

std::string_view headOf(std::string_view recorded) { return recorded.substr(0, recorded.find(": ")); }

}  // namespace

std::string withId(const std::string& line) {
  const std::string_view id = idAmong(prove::wording::kAll, line);
  return id.empty() ? line : fmt::format("{}: {}", id, line);
}

bool hasId(std::string_view recorded) {
  return std::ranges::count(prove::wording::kAll, headOf(recorded), &Assumption::id) > 0;
}

bool isFact(std::string_view recorded) { return recorded.find(" [") != std::string_view::npos; }

std::string_view identityOf(std::string_view recorded) {
  if (hasId(recorded) || isFact(recorded)) return headOf(recorded);
  const std::string_view id = idAmong(kFirstWordings, recorded);
  return id.empty() ? recorded : id;
}

}  // namespace lanesmith::rules

// A table for a compiler build, or for people. Neither proves anything: that is `check`.
#pragma once

#include <string>

#include "cost/timing.h"
#include "rules/table.h"

namespace lanesmith::rules {

/// With `Ave`, each instruction is also named as AscendNPU IR's `ave` dialect names it.
enum class Dialect : uint8_t { Vpto, Ave };

/// A self-contained C++17 header. Throws a located `Error` for a malformed rule.
[[nodiscard]] std::string exportCpp(const Table& table, const cost::Timing& timing, Dialect dialect);

[[nodiscard]] std::string exportMarkdown(const Table& table, Dialect dialect);

}  // namespace lanesmith::rules

namespace lanesmith::embedded {
/// The files that the exported header is made of, by their paths below `src/`.
[[nodiscard]] std::vector<NamedText> ruleHeader();
}  // namespace lanesmith::embedded

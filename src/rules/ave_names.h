#pragma once

#include <string>
#include <vector>

#include "rules/table.h"

namespace lanesmith::rules {

/// For each step of `rule`, AscendNPU IR's op for it, such as `ave.hir.vtruncf <part_odd> <rint> sat=1`. That
/// is empty for a step that is no vector instruction, and "none" where the `ave` dialect lacks the
/// instruction.
[[nodiscard]] std::vector<std::string> aveNames(const Rule& rule, const Instance& instance);

}  // namespace lanesmith::rules

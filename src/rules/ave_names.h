#pragma once

#include <string>
#include <vector>

#include "isa/form.h"
#include "rules/table.h"

namespace lanesmith::rules {

/// Whether AscendNPU IR's `ave` dialect can express this instruction of VPTO.
[[nodiscard]] bool aveHas(const isa::Form& form);

/// For each step of `rule`, AscendNPU IR's op for it, such as `ave.hir.vtruncf <part_odd> <rint> sat=1`. That
/// is empty for a step that is no vector instruction, and "none" where the `ave` dialect lacks the
/// instruction.
[[nodiscard]] std::vector<std::string> aveNames(const Rule& rule, const Instance& instance);

}  // namespace lanesmith::rules

// `explain KERNEL`.
#pragma once

#include "cli/command.h"
#include "ir/program.h"
#include "isa/isa.h"

namespace lanesmith::cli {

/// `own`, then `--all-lanes`.
[[nodiscard]] std::vector<Option> withPictureOptions(std::vector<Option> own);

/// Prints where each element sits after each instruction, as text or as JSON.
[[nodiscard]] Exit showPicture(const Invocation& invocation, const isa::Isa& isa,
                               const ir::Function& function);

}  // namespace lanesmith::cli

// What lint can tell from the text of a program, without running it.
#pragma once

#include "prove/diagnose/lint.h"

namespace lanesmith::prove {

/// Each form of a known op that the specs do not allow. Throws `Error` for an op that has no spec.
[[nodiscard]] std::vector<Finding> illegalForms(const isa::Isa& isa, const ir::Function& function);

/// The vendor's rules, too many live registers, forms that the vendor does not list, and masks that cannot do
/// what they seem to. Every form must be legal.
[[nodiscard]] std::vector<Finding> traps(const isa::Isa& isa, const ir::Function& function);

}  // namespace lanesmith::prove

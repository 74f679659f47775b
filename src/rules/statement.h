#pragma once

#include "isa/isa.h"
#include "rules/key.h"

namespace lanesmith::rules {

/// What a key means, as a VMI function whose arguments and result pair with those of a recipe.
[[nodiscard]] ir::Function stateKey(const isa::Isa& isa, const Key& key, Mask mask, const Instance& instance);

}  // namespace lanesmith::rules

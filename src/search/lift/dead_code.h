#pragma once

#include "search/lift/scope_traits.h"

namespace lanesmith::lift {

/// Removes the ops, loops and carried values of `scope` that no store, barrier or result depends on.
void removeDeadCode(const ir::Function& function, const ScopeTraits& traits, ir::Op& scope);

}  // namespace lanesmith::lift

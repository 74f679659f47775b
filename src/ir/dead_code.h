#pragma once

#include <functional>

#include "ir/program.h"

namespace lanesmith::ir {

/// Removes from `region` the ops, loop-carried values and results of branches that nothing needs. An op is
/// needed if it `stays`, which a terminator must, or gives a needed value, or holds a needed op.
void removeDeadCode(const Function& function, Region& region, const std::function<bool(const Op&)>& stays);

/// Removes the unused constants, index arithmetic, pointers and casts that a translation leaves behind. No op
/// that could fault, or that costs a cycle of the vector unit, is removed.
void removeDeadScaffolding(Function& function);

}  // namespace lanesmith::ir

#pragma once

#include <vector>

#include "rules/conflicts.h"
#include "rules/proof.h"

namespace lanesmith::rules {

/// Proves every instance of every rule again, in parallel, and derives each rule's conditions, costs and
/// assumptions afresh. Returns the conflicts, then at most one finding a rule, in the table's order.
[[nodiscard]] std::vector<Finding> check(const Context& context, const Table& table);

}  // namespace lanesmith::rules

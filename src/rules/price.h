// What a recipe costs, and which of two rules is cheaper.
#pragma once

#include <span>

#include "cost/timing.h"
#include "rules/table.h"

namespace lanesmith::rules {

/// What one execution of `function` takes of each unit, without the ops that depend on no argument.
[[nodiscard]] cost::Use useOf(const cost::Scenario& scenario, const ir::Function& function);

/// The port bound of `function`, a recipe, under each scenario. Ops that depend on no argument are free.
[[nodiscard]] Prices priceOf(const cost::Timing& timing, const ir::Function& function);

/// The position of the prices whose worst ratio to the best, over all scenarios, is smallest: a rule stays in
/// a compiler for years, and should lean on no one guess. Ties go to fewer default cycles, then to the
/// earlier.
[[nodiscard]] size_t choosePrices(std::span<const Prices> candidates);

/// The order in which a lookup prefers rules: by default cycles, then by length.
[[nodiscard]] bool isCheaper(const Rule& rule, const Rule& other);

}  // namespace lanesmith::rules

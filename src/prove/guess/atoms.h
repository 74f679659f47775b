// What integer terms are made of.
#pragma once

#include <span>
#include <vector>

#include "prove/check/goals.h"

namespace lanesmith::prove {

/// The variables of the parameters that `terms` hold, also through the counts of their loops.
[[nodiscard]] std::vector<const term::Node*> partsIn(const exec::Symbols& symbols,
                                                     std::span<const term::Term> terms);
/// The parameters that those variables belong to.
[[nodiscard]] std::set<size_t> parametersIn(const exec::Symbols& symbols, std::span<const term::Term> terms);

/// Whether `atom` counts how often a narrow integer wraps, or stands for a sum that may wrap at 64 bits.
[[nodiscard]] bool isWrap(const Case& values, const term::Node& atom);

/// A comparison of sums and products of the parameters, as a C expression. Empty for any other condition.
[[nodiscard]] std::string spell(const Trial& trial, term::Term condition);

/// After how many steps `coefficient * x` comes back to the same remainder by `divisor`.
[[nodiscard]] int64_t cycleOf(int64_t coefficient, int64_t divisor);

/// The distinct symbolic frames of an execution's accesses, but for those that come from data.
[[nodiscard]] std::vector<term::Term> framesOf(const exec::Outcome& outcome);

/// How far into its block each access of an unaligned stream starts, in both executions.
[[nodiscard]] std::vector<term::Term> skewsOf(const Runs& runs);

}  // namespace lanesmith::prove

// What is known of a pool's integer terms, and what follows from it.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "term/bounded.h"

namespace lanesmith::term {

/// From now on, the pool's terms stand only for the values at which `condition` holds.
void assume(Pool& pool, Term condition);

[[nodiscard]] std::span<const Term> factsOf(Pool& pool);

/// False if `condition` is shown never to hold together with the facts. It may be true in vain: only integer
/// comparisons and the connectives are understood, and the search has a budget.
[[nodiscard]] bool mayHold(Term condition);

[[nodiscard]] inline bool mustHold(Term condition) { return !mayHold(~condition); }

/// False if the facts are shown to contradict each other.
[[nodiscard]] bool isConsistent(Pool& pool);

/// Holds the values of the 64-bit `term` where `condition` holds. Nothing, if it never does.
[[nodiscard]] std::optional<Range> rangeWhere(Term term, Term condition);

/// Has the pool hand over, as an unsatisfiable SMT-LIB script, each thing that it concludes by itself: a
/// system of inequalities that it has refuted, or a rewrite of bit-vectors that it has made.
void audit(Pool& pool, std::function<void(std::string)> receiver);

}  // namespace lanesmith::term

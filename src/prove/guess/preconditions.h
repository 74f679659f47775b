// Proposes facts about the integer arguments under which a fault cannot happen.
#pragma once

#include <string>

#include "prove/check/goals.h"

namespace lanesmith::prove {

/// A C expression, or nothing. `goal` is a fault of `trial`, whose loops have these `counts`. The proposal is
/// an alignment or a lower bound on a stride, so it never just keeps a loop from running.
[[nodiscard]] std::string preconditionFor(Trial& trial, const Goal& goal, std::span<const term::Term> counts);

/// `inferred`, without each fact that the others and the assumptions of `question` imply.
[[nodiscard]] std::vector<std::string> withoutImplied(const Question& question,
                                                      std::vector<std::string> inferred);

/// Facts that keep within 16 bits each integer that may decide an address, a mask or the trips of a loop.
/// Nothing that is computed from so small sizes wraps, which spares most cases.
[[nodiscard]] std::vector<std::string> boundsOnSizes(const Question& question);

}  // namespace lanesmith::prove

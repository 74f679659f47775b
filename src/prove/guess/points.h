// Finds values of the parameters.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "prove/check/trial.h"

namespace lanesmith::prove {

using Point = std::vector<int64_t>;

/// A point of the trial's case, nearest to zero, at which `where` seems to hold in some iteration. It meets
/// the question's assumptions.
[[nodiscard]] std::optional<Point> smallestPoint(Trial& trial, term::Term where);

/// Keeps whichever of the two is nearer to zero.
void keepSmaller(std::optional<Point>& kept, const std::optional<Point>& other);

/// Like `smallestPoint`, but one at which each loop of these `counts` runs a few times, and lengths leave few
/// lanes off.
[[nodiscard]] std::optional<Point> typicalPoint(Trial& trial, term::Term where,
                                                std::span<const term::Term> counts);

/// Throws `Error` if no values meet the question's assumptions.
void requireSatisfiable(const Question& question);

}  // namespace lanesmith::prove

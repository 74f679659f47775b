#pragma once

#include <optional>

#include "prove/replay.h"

namespace lanesmith::prove {

/// Looks for a violation just past the powers of two at which narrow integers wrap, one parameter at a time.
/// It is for where the boxes, which go up from zero, have not come that far.
[[nodiscard]] std::optional<Violation> tryFarSamples(const Question& question);

}  // namespace lanesmith::prove

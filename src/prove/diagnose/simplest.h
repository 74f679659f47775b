#pragma once

#include <optional>

#include "prove/guess/replay.h"

namespace lanesmith::prove {

/// A violation of `goal` whose inputs are easy to read: zeros, but for the few that the goal depends on, and
/// those as plain as can be. `goal` is of `trial`, which stands at the integers of `known`.
[[nodiscard]] std::optional<Violation> simplestViolation(Trial& trial, const Goal& goal,
                                                         const Violation& known);

/// The bits of the element at `at` in the inputs of `violation`.
[[nodiscard]] uint64_t inputOf(const Violation& violation, const exec::Position& at, ir::Element element);

/// How many input elements a message lists.
inline constexpr size_t kMostInputs = 8;

}  // namespace lanesmith::prove

// The arguments of two versions of an extracted function.
#pragma once

#include <optional>
#include <string>

#include "ir/program.h"

namespace lanesmith::front {

/// The name of the result that is no variable.
inline constexpr std::string_view kReturned = "return";

[[nodiscard]] bool isExtracted(const ir::Function& function);

/// Whether the two are the same code, on the same arguments.
[[nodiscard]] bool isUnchanged(const ir::Function& source, const ir::Function& target);

/// Gives both functions the same arguments and results in the same order, by their names, so that they pair
/// by position. Those of `source` keep their places. A function that was not extracted pairs by name only if
/// all its names match. Throws `Error` if each function has a pointer that the other lacks.
void pairByName(ir::Function& source, ir::Function& target);

/// An argument of both functions that code with no model computes, where that code is not the same in both.
[[nodiscard]] std::optional<std::string> computedDifferently(const ir::Function& source,
                                                             const ir::Function& target);

}  // namespace lanesmith::front

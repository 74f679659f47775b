// Pairs an op's operands and results with the parameters of a spec.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "isa/language/syntax.h"

namespace lanesmith::isa {

/// How many of `types` go to each parameter, if their kinds fit. Earlier parameters take all they can, unless
/// `sizes` is given.
[[nodiscard]] std::optional<std::vector<size_t>> distribute(std::span<const Parameter> parameters,
                                                            std::span<const ir::Type> types,
                                                            const std::vector<int64_t>* sizes = nullptr);

/// Such as `(source: UB pointer, offset: scalar)`.
[[nodiscard]] std::string describe(const Names& names, std::span<const Parameter> parameters);

}  // namespace lanesmith::isa

// Changes to a file as a unified diff.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emit/cce.h"

namespace lanesmith::driver {

/// The hunks that make `replacements` in `text`. Those come in order, and do not overlap.
[[nodiscard]] std::string hunksOf(std::string_view text, const std::vector<emit::Replacement>& replacements);

/// The lines that name a file, as `git apply` reads them.
[[nodiscard]] std::string diffHeader(const std::string& path);

}  // namespace lanesmith::driver

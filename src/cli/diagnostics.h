#pragma once

#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "support/error.h"

namespace lanesmith::cli {

/// To standard error. A hazard also points at its `earlier` access.
inline void printDiagnostic(const Location& where, std::string_view severity, std::string_view message,
                            const std::optional<Location>& earlier = {}) {
  fmt::print(stderr, "{}\n", diagnostic(where, severity, message));
  if (earlier) printDiagnostic(*earlier, "note", "the earlier access is here");
}

}  // namespace lanesmith::cli

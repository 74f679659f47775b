// The second half of `scan --optimize`: speeds up each function that has no error, and gathers the changes.
#pragma once

#include <string>
#include <vector>

#include "driver/scan/scan.h"

namespace lanesmith::driver {

/// Adds to each of `entries` what became of it. A function that is finished is kept in the cache at once.
[[nodiscard]] Replacements improve(const ScanChecks& checks, const ScanOptions& options,
                                   std::vector<ScanEntry>& entries);

/// The folder in which to run `git apply`: the repository of `paths`, or else the current folder if that
/// holds them, or else the deepest folder that does. Throws `Error` if they are in several repositories.
[[nodiscard]] front::cce::Path patchRoot(const std::vector<std::string>& paths);

/// A unified diff, with paths from `root`.
[[nodiscard]] std::string patchOf(const Replacements& replacements, const front::cce::Path& root);

}  // namespace lanesmith::driver

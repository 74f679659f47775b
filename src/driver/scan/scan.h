// The scan job: finds the vector functions below some paths, and checks each by itself.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driver/scan/entry.h"
#include "driver/shard.h"
#include "emit/cce.h"
#include "support/deadline.h"

namespace lanesmith::driver {

struct ScanOptions {
  std::vector<std::string> paths;
  front::ReadOptions reading;
  std::optional<std::string> compileCommands;
  std::optional<std::string> cacheFolder;
  Shard shard;
  size_t jobs = 1;
  Deadline deadline;
  /// Counts functions.
  std::function<void(size_t done, size_t total)> progress;
  double optimizeBudget =
      0;  ///< Seconds in which to speed up one function. With none, they are only checked.
};

/// By the name of the file, and in the order of the text.
using Replacements = std::map<std::string, std::vector<emit::Replacement>>;

struct Scan {
  std::vector<ScanEntry> functions;  ///< By file and line.
  size_t files = 0;                  ///< Those that have vector functions.
  size_t cached = 0;                 ///< Of these, those that needed no work.

  bool isOptimized = false;
  Replacements replacements;

  [[nodiscard]] int64_t count(std::string_view status) const;
  /// The functions that were made faster, by their gain.
  [[nodiscard]] std::vector<const ScanEntry*> ranked() const;
  [[nodiscard]] int64_t countFindings(std::string_view severity) const;
};

/// Throws `Error` for a path that does not exist. What is left at the deadline is unknown.
[[nodiscard]] Scan scan(const ScanChecks& checks, const ScanOptions& options);

}  // namespace lanesmith::driver

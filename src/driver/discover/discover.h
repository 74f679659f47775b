// The discover job: solves a file's problems in parallel, through the cache.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driver/discover/solve.h"
#include "driver/shard.h"

namespace lanesmith::driver {

struct DiscoverOptions {
  Shard shard;
  std::optional<std::string> cacheFolder;
  /// Called after each problem, by one thread at a time.
  std::function<void(size_t done, size_t total)> progress;
};

struct Discovery {
  rules::Table table;
  std::string results;  ///< The text of the file of fronts and bounds.
  size_t problems = 0;
  size_t cached = 0;  ///< Of the problems, those that needed no work.
};

/// Throws `Error` if the rules conflict, and `OutOfTime`; what was finished by then is in the cache.
[[nodiscard]] Discovery discover(const rules::Context& context, const std::vector<rules::Problem>& problems,
                                 const DiscoverOptions& options);

}  // namespace lanesmith::driver

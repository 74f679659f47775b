// What a scan has finished, in files named by all that it depends on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/scan/entry.h"

namespace lanesmith::driver {

/// On one line. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string dumped(const ScanEntry& json);

/// It changes with the sources of `files`, the options, the models and this very build.
[[nodiscard]] std::string cacheKey(front::cce::Project& project, const std::vector<std::string>& files,
                                   const ScanChecks& checks);

/// With no folder, it holds nothing.
class ScanCache {
 public:
  explicit ScanCache(std::optional<std::string> folder) : folder_(std::move(folder)) {}

  /// A damaged file is as good as none.
  [[nodiscard]] std::optional<ScanEntry> load(const std::string& key) const;
  /// Warns if it cannot write.
  void store(const std::string& key, const ScanEntry& value) const;

 private:
  [[nodiscard]] std::string pathOf(const std::string& key) const { return *folder_ + "/" + key + ".json"; }

  std::optional<std::string> folder_;
};

}  // namespace lanesmith::driver

// Finished problems on disk, one file each, so that a run that is killed loses only those under way.
#pragma once

#include <optional>
#include <string>

#include "driver/discover/solve.h"

namespace lanesmith::driver {

/// Keyed on the problem, the specs, the timing and this program. Safe to share between threads and processes.
class Cache {
 public:
  Cache(std::string folder, const rules::Context& context);

  /// A damaged entry counts as none.
  [[nodiscard]] std::optional<Solution> find(const rules::Problem& problem) const;
  void keep(const rules::Problem& problem, const Solution& solution) const;

 private:
  [[nodiscard]] std::string keyOf(const rules::Problem& problem) const;
  [[nodiscard]] std::string pathOf(const std::string& key) const;

  std::string folder_;
  std::string environment_;
};

}  // namespace lanesmith::driver

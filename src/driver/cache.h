// Finished work on disk, one file each, so that a run that is killed loses only what is under way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cost/timing.h"
#include "isa/isa.h"

namespace lanesmith::driver {

/// Every key also covers the specs, the timing and this program. Safe to share between threads and processes.
class Cache {
 public:
  Cache(std::string folder, const isa::Isa& isa, const cost::Timing& timing);

  /// A damaged entry counts as none.
  [[nodiscard]] std::optional<std::vector<std::string>> find(const std::string& key) const;
  void keep(const std::string& key, const std::vector<std::string>& texts) const;
  [[nodiscard]] std::string pathOf(const std::string& key) const;

 private:
  [[nodiscard]] std::string checksumOf(const std::string& key, const std::vector<std::string>& texts) const;

  std::string folder_;
  std::string environment_;
};

}  // namespace lanesmith::driver

#include "driver/scan/cache.h"

#include <filesystem>

#include <fmt/format.h>

#include "support/digest.h"
#include "support/version.h"

namespace lanesmith::driver {
namespace {

constexpr int kCacheVersion = 1;

}  // namespace

std::string dumped(const ScanEntry& json) {
  return json.dump(-1, ' ', false, ScanEntry::error_handler_t::replace);
}

std::string cacheKey(front::cce::Project& project, const std::vector<std::string>& files,
                     const ScanChecks& checks) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  std::string key = fmt::format("{} {} {} {} {} {}", version(), fs::file_size("/proc/self/exe", ignored),
                                fs::last_write_time("/proc/self/exe", ignored).time_since_epoch().count(),
                                checks.isa.hash(), checks.timing.hash(), checks.budget);
  for (const std::string& file : files) {
    key += file;
    for (const fs::path& unit : project.unitsOf(front::cce::absolutePath(file)))
      key += project.digestOf(unit);
  }
  return digest(key);
}

std::optional<ScanEntry> ScanCache::load(const std::string& key) const {
  if (!folder_) return std::nullopt;
  try {
    const ScanEntry stored = ScanEntry::parse(readFile(pathOf(key)));
    if (stored.at("version") != kCacheVersion ||
        stored.at("digest") != digest(dumped(stored.at("functions"))))
      return std::nullopt;
    return std::make_optional(stored.at("functions"));
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void ScanCache::store(const std::string& key, const ScanEntry& value) const {
  if (!folder_) return;
  try {
    writeFile(pathOf(key),
              dumped({{"version", kCacheVersion}, {"digest", digest(dumped(value))}, {"functions", value}}));
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", diagnostic(error.where(), "warning", error.message()));
  }
}

}  // namespace lanesmith::driver

#include "driver/cache.h"

#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/json_text.h"
#include "support/digest.h"
#include "support/json_reader.h"
#include "support/version.h"

namespace lanesmith::driver {
namespace {

constexpr int kCacheVersion = 2;

/// The search and the prover can change while the version stays, so the executable itself counts where the
/// system shows it.
std::string identifyProgram() {
  std::ostringstream bytes;
  bytes << version() << std::ifstream("/proc/self/exe", std::ios::binary).rdbuf();
  return digest(bytes.view());
}

}  // namespace

Cache::Cache(std::string folder, const isa::Isa& isa, const cost::Timing& timing)
    : folder_(std::move(folder)),
      environment_(fmt::format("{} {} {}", isa.hash(), timing.hash(), identifyProgram())) {}

std::string Cache::pathOf(const std::string& key) const {
  return fmt::format("{}/{}.entry", folder_, digest(environment_ + key));
}

std::string Cache::checksumOf(const std::string& key, const std::vector<std::string>& texts) const {
  return digest(fmt::format("{}\n{}\n{}{}", texts.size(), fmt::join(texts, "\n"), key, environment_));
}

std::optional<std::vector<std::string>> Cache::find(const std::string& key) const {
  try {
    const JsonValue entry = JsonValue::parse(readNamed(pathOf(key)));
    entry.requireVersion(kCacheVersion);
    std::vector<std::string> texts = entry.at("texts").texts();
    if (entry.at("checksum").text() == checksumOf(key, texts)) return texts;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void Cache::keep(const std::string& key, const std::vector<std::string>& texts) const {
  using rules::field;
  using rules::quote;
  writeFile(pathOf(key), rules::block("{}", {field("version", fmt::to_string(kCacheVersion)),
                                             field("checksum", quote(checksumOf(key, texts))),
                                             field("texts", quote(texts))}));
}

}  // namespace lanesmith::driver

#include "driver/discover/cache.h"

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

constexpr int kCacheVersion = 1;

/// The search and the prover can change while the version stays, so the executable itself counts where the
/// system shows it.
std::string identifyProgram() {
  std::ostringstream bytes;
  bytes << version() << std::ifstream("/proc/self/exe", std::ios::binary).rdbuf();
  return digest(bytes.view());
}

std::string checksumOf(const std::string& key, const std::string& table,
                       const std::vector<std::string>& fronts) {
  return digest(fmt::format("{}\n{}{}", key, table, fmt::join(fronts, "\n")));
}

}  // namespace

Cache::Cache(std::string folder, const rules::Context& context)
    : folder_(std::move(folder)),
      environment_(fmt::format("{} {} {}", context.isa.hash(), context.timing.hash(), identifyProgram())) {}

std::string Cache::keyOf(const rules::Problem& problem) const {
  std::string key = environment_;
  for (const rules::Conditions& variant : problem.variants) {
    key += rules::printRule({problem.name, problem.key, variant, problem.match});
  }
  return key;
}

std::string Cache::pathOf(const std::string& key) const {
  return fmt::format("{}/{}.entry", folder_, digest(key));
}

std::optional<Solution> Cache::find(const rules::Problem& problem) const {
  const std::string key = keyOf(problem);
  const std::string path = pathOf(key);
  try {
    const JsonValue entry = JsonValue::parse(readNamed(path));
    entry.requireVersion(kCacheVersion);
    const std::string& table = entry.at("table").text();
    std::vector<std::string> fronts = entry.at("fronts").texts();
    if (entry.at("checksum").text() != checksumOf(key, table, fronts)) return std::nullopt;
    Solution solution{rules::parseTable({path, table}), std::move(fronts)};
    for (rules::Rule& rule : solution.table.rules) rule.location = problem.location;
    return solution;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void Cache::keep(const rules::Problem& problem, const Solution& solution) const {
  using rules::field;
  using rules::quote;
  const std::string key = keyOf(problem);
  const std::string table = rules::printTable(solution.table);
  writeFile(pathOf(key),
            rules::block("{}", {field("version", fmt::to_string(kCacheVersion)),
                                field("checksum", quote(checksumOf(key, table, solution.fronts))),
                                field("fronts", quote(solution.fronts)), field("table", quote(table))}));
}

}  // namespace lanesmith::driver

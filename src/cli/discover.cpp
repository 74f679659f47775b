#include "driver/discover/discover.h"

#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/rule_files.h"
#include "cli/shard.h"
#include "cli/timing.h"
#include "support/limits.h"
#include "support/text.h"

namespace lanesmith::cli {
namespace {

namespace fs = std::filesystem;

/// The problems of each file, by the name that its outputs take. All are read before any is solved.
std::map<std::string, std::vector<rules::Problem>> loadProblems(const Invocation& invocation) {
  std::map<std::string, std::vector<rules::Problem>> byName;
  for (const NamedText& file :
       invocation.has("PROBLEM") ? readJsonFiles(invocation.all("PROBLEM")) : embedded::catalog()) {
    const std::string name = file.name == "<stdin>" ? "stdin" : fs::path(file.name).stem().string();
    if (!byName.emplace(name, rules::parseProblems(file)).second) {
      throw Error(Location::inFile(file.name),
                  fmt::format("another file of problems would also write rules/{}.json", name));
    }
  }
  return byName;
}

driver::DiscoverOptions discoverOptions(const Invocation& invocation, const fs::path& out) {
  driver::DiscoverOptions options{.shard = parseShard(invocation.text("--shard", "0/1"))};
  if (invocation.has("--no-cache") && invocation.has("--cache"))
    throw Error("--cache and --no-cache exclude each other");
  if (!invocation.has("--no-cache"))
    options.cacheFolder = invocation.text("--cache", (out / ".cache/discover").string());
  options.progress = [](size_t done, size_t total) {
    showProgress(done < total ? fmt::format("{} of {} problems", done, total) : "");
  };
  return options;
}

std::string summarize(const std::string& path, const driver::Discovery& discovery) {
  constexpr size_t kUnsolvedShown = 5;
  const std::vector<rules::Unsolved>& unsolved = discovery.table.unsolved;
  std::string text = fmt::format("{}: {} from {} problems, {} of them cached\n", path,
                                 describeCensus(discovery.table), discovery.problems, discovery.cached);
  for (size_t i = 0; i < std::min(unsolved.size(), kUnsolvedShown); ++i) {
    text += fmt::format("  no rule for {} ({}): {}\n", unsolved[i].name,
                        spelling(unsolved[i].key.instances.front()), unsolved[i].reason);
  }
  if (unsolved.size() > kUnsolvedShown) {
    text += fmt::format("  and {} more, under \"unsolved\" in the table\n", unsolved.size() - kUnsolvedShown);
  }
  return text;
}

Exit runDiscover(const Invocation& invocation) {
  checkReportPath(invocation);
  if (invocation.has("--from")) return discoverFrom(invocation);
  const fs::path out = invocation.text("--out");
  const driver::DiscoverOptions options = discoverOptions(invocation, out);
  const auto files = loadProblems(invocation);
  const isa::Isa isa = loadIsa(invocation);
  const cost::Timing timing = loadTiming(invocation);

  nlohmann::ordered_json tables = nlohmann::ordered_json::array();
  std::string summary;
  std::vector<rules::Table> found;
  for (const auto& [name, problems] : files) {
    driver::Discovery discovery = driver::discover({isa, timing, invocation.deadline}, problems, options);
    const std::string tablePath = (out / "rules" / (name + ".json")).string();
    const std::string resultsPath = (out / "results" / (name + "-fronts.json")).string();
    writeFile(resultsPath, discovery.results);
    writeFile(tablePath, rules::printTable(discovery.table));
    tables.push_back({{"table", tablePath},
                      {"results", resultsPath},
                      {"problems", discovery.problems},
                      {"cached", discovery.cached}});
    tables.back().update(censusJson(discovery.table));
    summary += summarize(tablePath, discovery);
    found.push_back(std::move(discovery.table));
  }
  writeReport(invocation, [&] { return report::catalogPage(rules::merge(found)); });
  invocation.json() ? printJson({{"tables", tables}}) : fmt::print("{}", summary);
  return Exit::Done;
}

}  // namespace

Command discoverCommand() {
  return {
      "discover",
      "Solve search problems, and write their proved rules",
      {{"PROBLEM", "", "A file of problems, or a folder of them (default: the built-in catalog)", true},
       {"--from", "KERNEL",
        "Learn rewrites from this kernel, and from the operands, in place of solving problems", true},
       {"--out", "DIR", "Write DIR/rules/ and DIR/results/ (default: the current folder)"},
       {"--shard", "I/N", "Solve only share I of N, counted from 0 or from 1"},
       {"--cache", "DIR", "Keep finished problems there (default: .cache/discover under --out)"},
       {"--no-cache", "", "Neither read nor write the cache"},
       reportOption()},
      {"lanesmith discover --out catalog", "lanesmith discover my-problems.json --shard 2/8 --out shard-2",
       "lanesmith discover --from kernels/*.pto --out mine"},
      runDiscover};
}

}  // namespace lanesmith::cli

#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/diagnostics.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/rule_files.h"
#include "cli/timing.h"
#include "driver/discover/learn.h"

namespace lanesmith::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kRankingVersion = 1;

std::vector<driver::Example> loadExamples(const Invocation& invocation) {
  std::vector<std::string> paths = invocation.all("--from");
  std::ranges::copy(invocation.all("PROBLEM"), std::back_inserter(paths));
  std::vector<driver::Example> examples;
  for (const std::string& path : paths) {
    for (ir::Function& function : loadFunctions(invocation, path)) {
      if (function.isLogical()) {
        printDiagnostic(function.location, "note",
                        "a logical kernel has no instructions to learn from, and is skipped");
        continue;
      }
      const cost::Options cost = costOptions(invocation, function);
      examples.push_back({std::move(function), cost});
    }
  }
  if (examples.empty())
    throw Error("--from needs a kernel with instructions; give what the compiler made of it");
  return examples;
}

Json rankingOf(const driver::Learnt& learnt) {
  Json lessons = Json::array();
  for (const auto& [rules, where, kernels, saved] : learnt.lessons)
    lessons.push_back({{"rules", rules}, {"saved", saved}, {"kernels", kernels}, {"example", where.str()}});
  return {
      {"pieces", learnt.pieces}, {"before", learnt.before}, {"after", learnt.after}, {"ranking", lessons}};
}

}  // namespace

Exit discoverFrom(const Invocation& invocation) {
  if (invocation.has("--shard") || invocation.has("--cache"))
    throw Error("--shard and --cache do not go with --from");
  const std::filesystem::path out = invocation.text("--out");
  const std::vector<driver::Example> examples = loadExamples(invocation);
  const isa::Isa isa = loadIsa(invocation);
  const cost::Timing timing = loadTiming(invocation);
  const driver::Learnt learnt = driver::learn({isa, timing, invocation.deadline}, examples, builtinTable());

  const std::string tablePath = out / "rules" / "learnt.json";
  const std::string resultsPath = out / "results" / "learnt-ranking.json";
  Json results{{"version", kRankingVersion}};
  results.update(rankingOf(learnt));
  writeFile(resultsPath, results.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
  writeFile(tablePath, rules::printTable(learnt.table));
  writeReport(invocation, [&] { return report::catalogPage(learnt.table); });
  if (invocation.json()) {
    Json table{{"table", tablePath}, {"results", resultsPath}};
    table.update(censusJson(learnt.table));
    table.update(rankingOf(learnt));
    printJson({{"tables", Json::array({table})}});
    return Exit::Done;
  }
  fmt::print("{}: {} from {} pieces of {} kernels\n", tablePath, describeCensus(learnt.table), learnt.pieces,
             examples.size());
  fmt::print("the kernels take {} predicted cycles with the rules, and {} without\n", learnt.after,
             learnt.before);
  for (const auto& [rules, where, kernels, saved] : learnt.lessons)
    fmt::print("{:8} cycles in {} kernels, such as {}: {}\n", saved, kernels, where.str(), rules.front());
  return Exit::Done;
}

}  // namespace lanesmith::cli

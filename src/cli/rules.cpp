#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/diagnostics.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/rule_files.h"
#include "cli/timing.h"
#include "rules/check.h"
#include "rules/export.h"

namespace lanesmith::cli {
namespace {

/// A change to the specs can break every rule in the same way.
constexpr size_t kFindingsShown = 20;

Option tablesOperand() {
  return {"TABLE", "", "A rule table, a folder of them, or - for standard input", true, true};
}

void warnOfMissingShards(const rules::Table& table) {
  if (!table.shards) return;
  printDiagnostic({}, "warning",
                  fmt::format("the tables hold only {} of {} shards: {}", table.shards->held.size(),
                              table.shards->count, fmt::join(table.shards->held, ", ")));
}

/// Writes `text` to `--output`, and else to standard output.
Exit deliver(const Invocation& invocation, const rules::Table& table, const std::string& text) {
  const std::string path = invocation.text("--output", "-");
  if (path == "-" && invocation.json()) throw Error("--json needs -o");
  warnOfMissingShards(table);
  path == "-" ? fmt::print("{}", text) : writeFile(path, text);
  if (invocation.json()) printJson(censusJson(table));
  return Exit::Done;
}

Exit exitOf(const std::vector<rules::Finding>& findings) {
  if (findings.empty()) return Exit::Done;
  return std::ranges::all_of(findings, &rules::Finding::undecided) ? Exit::Unknown : Exit::Failed;
}

void printCheckJson(const rules::Table& table, const std::vector<rules::Finding>& findings) {
  const Exit exit = exitOf(findings);
  nlohmann::ordered_json json{{"verdict", exit == Exit::Done     ? "proved"
                                          : exit == Exit::Failed ? "failed"
                                                                 : "unknown"}};
  json.update(censusJson(table));
  json["findings"] = nlohmann::ordered_json::array();
  for (const rules::Finding& finding : findings) {
    json["findings"].push_back(
        {{"rule", finding.rule}, {"where", finding.where.str()}, {"message", finding.message}});
  }
  printJson(json);
}

void printCheck(const rules::Table& table, const std::vector<rules::Finding>& findings) {
  if (findings.empty()) {
    fmt::print("proved: {}\n", describeCensus(table));
    return;
  }
  std::set<std::string_view> faulty;
  for (const rules::Finding& finding : findings) {
    if (faulty.size() < kFindingsShown) fmt::print("{}\n", describe(finding));
    faulty.insert(finding.rule);
  }
  fmt::print("{}: {} of {} rules{}\n", exitOf(findings) == Exit::Failed ? "failed" : "unknown", faulty.size(),
             table.rules.size(), faulty.size() > kFindingsShown ? "; --json lists them all" : "");
}

Exit runCheck(const Invocation& invocation) {
  const rules::Table table = loadTables(invocation.all("TABLE"));
  const isa::Isa isa = loadIsa(invocation);
  const cost::Timing timing = loadTiming(invocation);
  const std::string hash = isa.hash();
  if (std::ranges::any_of(table.rules, [&](const rules::Rule& rule) { return rule.specs != hash; })) {
    printDiagnostic({}, "note",
                    "the table was made under other specs than those it is checked with, " + hash);
  }
  std::vector<rules::Finding> findings = rules::check({isa, timing, invocation.deadline}, table);
  if (const auto stale = std::ranges::find_if(findings, &rules::Finding::stale); stale != findings.end()) {
    printDiagnostic(
        stale->where, "warning",
        fmt::format("the costs of {} rules come from other timing, and 'lanesmith discover' renews them; "
                    "rule '{}' {}",
                    std::ranges::count_if(findings, &rules::Finding::stale), stale->rule, stale->message));
    std::erase_if(findings, [](const rules::Finding& finding) { return finding.stale; });
  }
  invocation.json() ? printCheckJson(table, findings) : printCheck(table, findings);
  return exitOf(findings);
}

Exit runExport(const Invocation& invocation) {
  const rules::Table table = loadTables(invocation.all("TABLE"));
  rules::requireNoConflicts(table);
  const bool cpp = invocation.text("--format") == "cpp";
  const auto dialect = invocation.text("--dialect") == "ave" ? rules::Dialect::Ave : rules::Dialect::Vpto;
  return deliver(
      invocation, table,
      cpp ? rules::exportCpp(table, loadTiming(invocation), dialect) : rules::exportMarkdown(table, dialect));
}

Exit runMerge(const Invocation& invocation) {
  const rules::Table table = loadTables(invocation.all("TABLE"));
  rules::requireNoConflicts(table);
  return deliver(invocation, table, rules::printTable(table));
}

}  // namespace

Command rulesCheckCommand() {
  return {"rules check",
          "Prove every rule again from the table alone",
          {tablesOperand()},
          {"lanesmith rules check rules/catalog.json", "lanesmith rules check rules --specs my-specs"},
          runCheck};
}

Command rulesExportCommand() {
  return {"rules export",
          "Write the table for a compiler build or for people",
          {tablesOperand(),
           {"--format", "FORMAT", "A C++17 header, or a page for review", false, true, {"cpp", "markdown"}},
           {"--dialect",
            "DIALECT",
            "With ave, also name each instruction as AscendNPU IR does",
            false,
            false,
            {"vpto", "ave"}},
           {"-o,--output", "FILE", "Where to write it (default: standard output)"}},
          {"lanesmith rules export rules/catalog.json --format cpp -o Rules.h"},
          runExport};
}

Command rulesMergeCommand() {
  return {"rules merge",
          "Join shards",
          {tablesOperand(), {"-o,--output", "FILE", "Where to write the joined table", false, true}},
          {"lanesmith rules merge shard-*/rules/catalog.json -o rules/catalog.json"},
          runMerge};
}

}  // namespace lanesmith::cli

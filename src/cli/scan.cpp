#include "driver/scan/scan.h"

#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <oneapi/tbb/info.h>

#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/shard.h"
#include "cli/timing.h"
#include "driver/scan/improve.h"
#include "report/scan_outputs.h"

namespace lanesmith::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr double kDefaultBudget = 3;
constexpr double kDefaultOptimizeBudget = 60;
constexpr double kLargestBudget = 1e6;
constexpr size_t kBarWidth = 30;
/// A scan of more functions does not print why each stays as it is.
constexpr size_t kMostReasons = 20;

double budgetOf(const Invocation& invocation, const std::string& option, double otherwise) {
  if (!invocation.has(option)) return otherwise;
  const double seconds = parseNumber<double>(invocation.text(option)).value_or(0);
  if (seconds > 0 && seconds <= kLargestBudget) return seconds;
  throw Error(
      fmt::format("{} takes a positive number of seconds, not '{}'", option, invocation.text(option)));
}

std::optional<std::string> cacheFolder(const Invocation& invocation) {
  if (invocation.has("--no-cache") && invocation.has("--cache"))
    throw Error("--cache and --no-cache exclude each other");
  if (invocation.has("--no-cache")) return std::nullopt;
  if (invocation.has("--cache")) return invocation.text("--cache");
  if (const char* own = std::getenv("XDG_CACHE_HOME"); own != nullptr && *own != 0)
    return fs::path(own) / "lanesmith/scan";
  if (const char* home = std::getenv("HOME")) return fs::path(home) / ".cache/lanesmith/scan";
  return std::nullopt;
}

std::optional<std::string> compileCommands(const Invocation& invocation) {
  if (invocation.has("--compile-commands")) return invocation.text("--compile-commands");
  for (const std::string& path : invocation.all("PATH")) {
    for (const fs::path& folder : {fs::path(path), front::cce::projectRoot(path).value_or(path)}) {
      for (const char* name : {"compile_commands.json", "build/compile_commands.json"}) {
        std::error_code ignored;
        if (fs::is_regular_file(folder / name, ignored)) return folder / name;
      }
    }
  }
  return std::nullopt;
}

void showBar(size_t done, size_t total) {
  const size_t filled = total == 0 ? kBarWidth : kBarWidth * done / total;
  showProgress(fmt::format("[{:<{}}] {} of {} functions", std::string(filled, '#'), kBarWidth, done, total));
}

void printEntry(const Json& entry) {
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  for (const Json& finding : entry["findings"]) {
    const std::string instance =
        finding.contains("instance") ? " with <" + text(finding["instance"]) + ">" : "";
    fmt::print("{}:{}:{}: {}: {} [{}]\n", text(finding["file"]), finding["line"].get<int>(),
               finding["column"].get<int>(), text(finding["severity"]), text(finding["message"]),
               text(finding["check"]));
    if (finding.contains("earlier"))
      fmt::print("{}: note: the earlier access is here\n", text(finding["earlier"]));
    if (finding.contains("inside"))
      fmt::print("{}: note: the instruction is here\n", text(finding["inside"]));
    fmt::print("{}:{}: note: in {}{}\n", text(entry["file"]), entry["line"].get<int>(),
               text(entry["function"]), instance);
  }
  if (entry["reason"].is_null()) return;
  fmt::print("{}:{}: {}: {}: {}\n", text(entry["file"]), entry["line"].get<int>(), text(entry["status"]),
             text(entry["function"]), text(entry["reason"]));
}

void print(const driver::Scan& scan) {
  for (const Json& entry : scan.functions) printEntry(entry);
  fmt::print("{} in {}: {} clean, {} with findings, {} unknown, {} unread; {} and {}{}\n",
             counted(std::ssize(scan.functions), "vector function"),
             counted(static_cast<int64_t>(scan.files), "file"), scan.count("clean"), scan.count("findings"),
             scan.count("unknown"), scan.count("unread"), counted(scan.countFindings("error"), "error"),
             counted(scan.countFindings("warning"), "warning"),
             scan.cached == 0
                 ? ""
                 : fmt::format("; {} from the cache", counted(static_cast<int64_t>(scan.cached), "file")));
}

Json toJson(const driver::Scan& scan) {
  Json counts;
  for (const char* status : {"clean", "findings", "unknown", "unread"}) counts[status] = scan.count(status);
  return {{"files", scan.files},
          {"cached", scan.cached},
          {"counts", counts},
          {"errors", scan.countFindings("error")},
          {"warnings", scan.countFindings("warning")},
          {"functions", scan.functions}};
}

/// Before the scan, which takes long.
void checkPatchOptions(const Invocation& invocation) {
  for (const char* option : {"--patch", "--optimize-budget"}) {
    if (invocation.has(option) && !invocation.has("--optimize"))
      throw Error(fmt::format("{} needs --optimize", option));
  }
  if (!invocation.has("--patch")) return;
  if (front::cce::isSource(invocation.text("--patch")))
    throw Error(Location::inFile(invocation.text("--patch")),
                "--patch takes the name of its output, not of a source");
  (void)driver::patchRoot(invocation.all("PATH"));
}

/// The new code is only for the instances that were proved, which the user's build may not have.
void printInstances(const Json& entry) {
  for (const Json& instance : entry["optimized"]) {
    if (instance.contains("unchanged") || instance["bindings"].empty()) continue;
    std::vector<std::string> bindings;
    for (const auto& [name, value] : instance["bindings"].items())
      bindings.push_back(name + " = " + value.get<std::string>());
    fmt::print("  {:.2f}x for {}{}\n", instance["speedup"].get<double>(), fmt::join(bindings, ", "),
               entry["guessed"] == true ? " (guessed)" : "");
  }
}

void printGains(const Invocation& invocation, const driver::Scan& scan) {
  const std::vector<const Json*> faster = scan.ranked();
  for (const Json* each : faster) {
    const Json& entry = *each;
    fmt::print("{}:{}: faster: {}: {} -> {} predicted cycles ({:.2f}x)\n", entry["file"].get<std::string>(),
               entry["line"].get<int>(), entry["function"].get<std::string>(), entry["before"].get<int64_t>(),
               entry["after"].get<int64_t>(), entry["speedup"].get<double>());
    printInstances(entry);
  }
  for (const Json& entry : scan.functions) {
    if (scan.functions.size() > kMostReasons || entry["unchanged"].is_null()) continue;
    fmt::print("{}:{}: unchanged: {}: {}\n", entry["file"].get<std::string>(), entry["line"].get<int>(),
               entry["function"].get<std::string>(), entry["unchanged"].get<std::string>());
  }
  fmt::print("{} made faster", counted(std::ssize(faster), "function"));
  if (invocation.has("--patch") && !faster.empty())
    fmt::print("; run `git apply {}` in {}", fs::absolute(invocation.text("--patch")).string(),
               driver::patchRoot(invocation.all("PATH")).string());
  fmt::print("\n");
}

Exit scanPaths(const Invocation& invocation) {
  checkReportPath(invocation);
  if (invocation.has("--sarif") && front::cce::isSource(invocation.text("--sarif")))
    throw Error(Location::inFile(invocation.text("--sarif")),
                "--sarif takes the name of its output, not of a source");
  checkPatchOptions(invocation);
  const isa::Isa isa = loadIsa(invocation);
  const cost::Timing timing = loadTiming(invocation);
  const driver::Scan scan = driver::scan(
      {isa, timing, budgetOf(invocation, "--budget", kDefaultBudget)},
      {invocation.all("PATH"), readOptions(invocation), compileCommands(invocation), cacheFolder(invocation),
       parseShard(invocation.text("--shard", "0/1")),
       static_cast<size_t>(invocation.integer("--jobs", tbb::info::default_concurrency(), 1, 4096)),
       invocation.deadline, showBar,
       invocation.has("--optimize") ? budgetOf(invocation, "--optimize-budget", kDefaultOptimizeBudget) : 0});
  showProgress("");
  if (invocation.has("--sarif")) writeFile(invocation.text("--sarif"), report::sarif(scan));
  if (invocation.has("--patch"))
    writeFile(invocation.text("--patch"),
              driver::patchOf(scan.replacements, driver::patchRoot(invocation.all("PATH"))));
  writeReport(invocation, [&] {
    return report::scanPage(scan, fmt::format("{}", fmt::join(invocation.all("PATH"), " ")));
  });
  invocation.json() ? printJson(toJson(scan)) : print(scan);
  if (!invocation.json() && scan.isOptimized) printGains(invocation, scan);
  return scan.countFindings("error") > 0 ? Exit::Failed
         : scan.count("unknown") > 0     ? Exit::Unknown
                                         : Exit::Done;
}

}  // namespace

Command scanCommand() {
  return {
      "scan",
      "Find every vector function of a library, and lint and cost each by itself",
      {{.names = "PATH", .help = "Folders or files of Ascend C or CCE", .repeats = true, .required = true},
       {"-I", "DIR", "A folder to search for headers", true},
       {"-D", "NAME[=VALUE]", "A macro to define", true},
       {"--compile-commands", "FILE",
        "Take -I and -D from this compile_commands.json (default: the project's own)"},
       {"--budget", "SECONDS", fmt::format("The time for one function (default: {})", kDefaultBudget)},
       {"--optimize", "", "Also speed up each function, and prove the new code in its place"},
       {"--patch", "FILE", "With --optimize: write the changes as a unified diff, for `git apply`"},
       {"--optimize-budget", "SECONDS",
        fmt::format("The time to speed up one function (default: {})", kDefaultOptimizeBudget)},
       {"--sarif", "FILE", "Also write the findings as SARIF"},
       {"--report", "FILE.html", "Also write a self-contained page that can be filtered"},
       {"--shard", "I/N", "Check only share I of N, counted from 0 or from 1"},
       {"--cache", "DIR", "Keep finished files there (default: ~/.cache/lanesmith/scan)"},
       {"--no-cache", "", "Neither read nor write the cache"}},
      {"lanesmith scan ops-nn --report scan.html", "lanesmith scan norm --optimize --patch faster.diff",
       "lanesmith scan norm -D DTYPE_X=half --sarif findings.sarif"},
      scanPaths};
}

}  // namespace lanesmith::cli

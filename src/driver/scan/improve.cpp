#include "driver/scan/improve.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include "driver/optimize/in_place.h"
#include "driver/scan/cache.h"
#include "driver/scan/children.h"
#include "driver/scan/diff.h"
#include "driver/scan/findings.h"
#include "support/digest.h"
#include "support/sort.h"

namespace lanesmith::driver {
namespace {

namespace fs = std::filesystem;
using front::cce::Project;
using front::cce::VectorFunction;

/// A job that runs this many times over its budget is stopped.
constexpr double kOverrun = 1.5;

ScanEntry unchanged(const std::string& reason) { return {{"unchanged", reason}}; }

double speedUp(const cost::Prediction& before, const cost::Prediction& after) {
  return std::round(1000.0 * static_cast<double>(before.cycles) /
                    static_cast<double>(std::max<int64_t>(after.cycles, 1))) /
         1000;
}

ScanEntry toJson(const Patched::Instance& instance) {
  ScanEntry json{{"instance", instance.arguments}};
  if (!instance.reason.empty()) {
    json.update(unchanged(instance.reason));
    return json;
  }
  const Optimized& result = *instance.result;
  std::vector<double> gains;
  for (size_t i = 0; i < result.after->scenarios.size(); ++i)
    gains.push_back(speedUp(result.before->scenarios[i], result.after->scenarios[i]));
  json.update({{"before", result.before->cycles()},
               {"after", result.after->cycles()},
               {"speedup", gains.front()},
               {"least_speedup", std::ranges::min(gains)},
               {"notes", result.version.notes},
               {"assumptions", result.verdict.assumptions}});
  return json;
}

/// Runs in a process of its own. The new text is a list of bytes, since comments need not be UTF-8.
ScanEntry improveOne(const ScanChecks& checks, const ScanOptions& options, Project& project,
                     const ScanEntry& entry) {
  const tbb::global_control serial(tbb::global_control::max_allowed_parallelism, 1);
  const Deadline deadline = Deadline::after(options.optimizeBudget);
  const NamedText file = readNamed(entry["file"]);
  front::ReadOptions reading = options.reading;
  reading.function = entry["function"];
  const std::vector<VectorFunction> found = extractForRewriting(project, file, reading);
  const auto function = std::ranges::find(found, entry["line"].get<int>(),
                                          [](const VectorFunction& each) { return each.site.location.line; });
  if (function == found.end()) return unchanged("it was not found again");
  if (function->instances.empty()) return unchanged(function->unread->message());

  const Patched patched =
      optimizeInPlace(checks.isa, checks.timing, project, file, *function, [&](const ir::Function& instance) {
        OptimizeOptions own{
            .target = defaultTarget(instance, file.text), .read = reading, .checksUnchanged = false};
        own.proof.infer = true;
        own.proof.deadline = deadline;
        return own;
      });
  ScanEntry outcome = toJson(patched.representative());
  for (const char* field : {"instance", "notes", "assumptions"}) outcome.erase(field);
  for (size_t i = 0; i < patched.instances.size(); ++i) {
    ScanEntry json = toJson(patched.instances[i]);
    json["bindings"] = ScanEntry::object();
    for (const front::cce::TemplateArgument& each : function->instances[i].bindings)
      json["bindings"][each.name] = each.value;
    outcome["optimized"].push_back(std::move(json));
  }
  if (const auto& change = patched.replacement)
    outcome["replacement"] = {change->span.begin, change->span.end,
                              std::vector<uint8_t>(change->text.begin(), change->text.end())};
  return outcome;
}

/// Why a function is not even tried. Empty if it is.
std::string exclusion(const ScanEntry& entry) {
  if (entry["status"] == "unread") return "it was not read";
  const bool hasError = std::ranges::any_of(
      entry["findings"], [](const ScanEntry& each) { return each["severity"] == "error"; });
  if (hasError) return "it has an error";
  const bool leaks = std::ranges::any_of(
      entry["findings"], [](const ScanEntry& each) { return each["check"] == "uninitialised"; });
  // No build is likely to use such types.
  return leaks && entry["guessed"] ? "with the guessed template arguments it stores an uninitialised value"
                                   : "";
}

void record(ScanEntry outcome, ScanEntry& entry, Replacements& replacements) {
  if (outcome.contains("replacement")) {
    const ScanEntry& stored = outcome["replacement"];
    const std::vector<uint8_t> bytes = stored[2];
    const emit::Replacement change{{stored[0], stored[1]}, {bytes.begin(), bytes.end()}};
    std::vector<emit::Replacement>& ofFile = replacements[entry["file"]];
    outcome.erase("replacement");
    if (ofFile.empty() || ofFile.back().span.end <= change.span.begin) {
      ofFile.push_back(change);
      // The round trip replaces the bytes that are not UTF-8.
      outcome["diff"] = ScanEntry::parse(dumped(hunksOf(readFile(entry["file"]), {change})));
    } else {
      outcome = unchanged("it lies inside another function that has changed");
    }
  }
  entry.update({{"speedup", nullptr},
                {"least_speedup", nullptr},
                {"unchanged", nullptr},
                {"optimized", ScanEntry::array()},
                {"diff", nullptr}});
  entry.update(outcome);
}

}  // namespace

Replacements improve(const ScanChecks& checks, const ScanOptions& options, std::vector<ScanEntry>& entries) {
  Project project(options.reading, {options.paths.begin(), options.paths.end()});
  if (options.compileCommands) project.readCompileCommands(*options.compileCommands);
  const ScanCache cache(options.cacheFolder);
  std::vector<ScanEntry> outcomes(entries.size());
  std::map<std::string, std::string> fileKeys;
  std::vector<std::pair<size_t, std::string>> open;
  for (size_t i = 0; i < entries.size(); ++i) {
    const ScanEntry& entry = entries[i];
    const std::string reason = exclusion(entry);
    outcomes[i] = unchanged(reason.empty() ? kOutOfTime : reason);
    if (!reason.empty() || options.deadline.passed()) continue;
    std::string& fileKey = fileKeys[entry["file"]];
    if (fileKey.empty()) fileKey = cacheKey(project, {entry["file"]}, checks);
    const std::string key = digest(fmt::format("{} {} {} {}", fileKey, dumped(entry["function"]),
                                               dumped(entry["line"]), options.optimizeBudget));
    if (std::optional<ScanEntry> stored = cache.load(key)) {
      outcomes[i] = std::move(*stored);
    } else {
      open.emplace_back(i, key);
    }
  }
  // A function whose faults were not decided is the least likely to be proved, should time run out.
  sortStably(open, [&](const auto& job) { return entries[job.first]["status"] == "unknown"; });

  size_t done = 0;
  const auto run = [&](size_t job, const ChildJobs::Send& send) {
    try {
      send(dumped(improveOne(checks, options, project, entries[open[job].first])));
    } catch (const Error& error) {
      send(dumped(unchanged(error.message())));
    }
  };
  const auto receive = [&](size_t job, const std::string& line) {
    outcomes[open[job].first] = ScanEntry::parse(line);
  };
  const auto finish = [&](size_t job, const std::string& failure) {
    ScanEntry& outcome = outcomes[open[job].first];
    if (!failure.empty()) outcome = unchanged(failure);
    if (failure.empty() || (failure == kOutOfTime && !options.deadline.passed()))
      cache.store(open[job].second, outcome);
    if (options.progress) options.progress(++done, open.size());
  };
  runInChildren({open.size(), run, receive, finish, options.jobs, kOverrun * options.optimizeBudget + 1,
                 options.deadline});

  Replacements replacements;
  for (size_t i = 0; i < entries.size(); ++i) record(std::move(outcomes[i]), entries[i], replacements);
  return replacements;
}

fs::path patchRoot(const std::vector<std::string>& paths) {
  std::error_code ignored;
  const auto holds = [](const fs::path& folder, const fs::path& path) {
    return *path.lexically_relative(folder).begin() != "..";
  };
  std::set<fs::path> repositories;
  fs::path common;
  for (const std::string& path : paths) {
    const fs::path whole = fs::weakly_canonical(front::cce::absolutePath(path), ignored);
    fs::path folder = fs::is_directory(whole, ignored) ? whole : whole.parent_path();
    if (common.empty()) common = folder;
    while (!holds(common, folder)) common = common.parent_path();
    while (folder.has_relative_path() && !fs::exists(folder / ".git", ignored)) folder = folder.parent_path();
    repositories.insert(folder);
  }
  if (repositories.size() > 1) throw Error("one patch cannot hold changes to several repositories");
  if (repositories.begin()->has_relative_path()) return *repositories.begin();
  return holds(fs::current_path(), common) ? fs::current_path() : common;
}

std::string patchOf(const Replacements& replacements, const fs::path& root) {
  std::string patch;
  for (const auto& [file, changes] : replacements) {
    const fs::path path = fs::weakly_canonical(front::cce::absolutePath(file)).lexically_relative(root);
    patch += diffHeader(path.generic_string()) + hunksOf(readFile(file), changes);
  }
  return patch;
}

}  // namespace lanesmith::driver

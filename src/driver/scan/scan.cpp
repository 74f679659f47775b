#include "driver/scan/scan.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include "driver/scan/cache.h"
#include "driver/scan/children.h"
#include "driver/scan/findings.h"
#include "driver/scan/improve.h"

namespace lanesmith::driver {
namespace {

namespace fs = std::filesystem;
using front::cce::absolutePath;
using front::cce::Outline;
using front::cce::Project;
using front::cce::VectorFunction;

/// The processor time that reading one entry file, with all its headers, may take.
constexpr double kReadingSeconds = 300;
/// A check that runs this many times over its budget is stopped.
constexpr double kOverrun = 1.5;

/// The files that are parsed together.
struct Batch {
  std::vector<std::string> files;
  size_t marks = 0;
  std::string cacheKey;
  std::vector<ScanEntry> entries;
};

std::vector<std::string> filesWithVectorCode(const std::vector<std::string>& paths) {
  std::map<fs::path, std::string> files;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) throw Error(Location::inFile(path), "there is no such file or folder");
    for (const fs::path& file :
         fs::is_directory(path, ignored) ? front::cce::sourcesBelow(path) : std::vector<fs::path>{path}) {
      try {
        const std::string text = readFile(file);
        if (text.find("__VEC_SCOPE__") == std::string::npos && text.find("__simd_vf__") == std::string::npos)
          continue;
        files.try_emplace(fs::weakly_canonical(file, ignored), file.lexically_normal());
      } catch (const Error& error) {
        fmt::print(stderr, "{}\n", diagnostic(error.where(), "warning", error.message()));
      }
    }
  }
  std::vector<std::string> names;
  for (const auto& [whole, name] : files) names.push_back(name);
  return names;
}

/// The largest come first, so that none is left to run alone at the end.
std::vector<Batch> batchesOf(Project& project, const ScanOptions& options) {
  std::map<fs::path, Batch> byUnit;
  for (const std::string& file : filesWithVectorCode(options.paths)) {
    Batch& batch = byUnit[project.unitsOf(absolutePath(file)).front()];
    batch.files.push_back(file);
    batch.marks += project.outlineOf(absolutePath(file)).marks.size();
  }
  std::vector<Batch> all;
  for (auto& [unit, batch] : byUnit) all.push_back(std::move(batch));
  std::ranges::sort(all, std::greater(),
                    [](const Batch& batch) { return std::tie(batch.marks, batch.files); });
  std::vector<Batch> own;
  for (size_t i = options.shard.index; i < all.size(); i += options.shard.count)
    own.push_back(std::move(all[i]));
  return own;
}

std::string reasonOf(const Error& error) {
  return fmt::format("{}: {}", error.where().str(), error.message());
}

/// Runs in a process of its own, and starts one for each function.
void scanBatch(Project& project, const Batch& batch, const ScanChecks& checks,
               const front::ReadOptions& reading, const ChildJobs::Send& send) {
  const tbb::global_control serial(tbb::global_control::max_allowed_parallelism, 1);
  std::vector<VectorFunction> functions = front::cce::extract(project, batch.files, reading);
  std::erase_if(functions, [&](const VectorFunction& function) {
    if (function.unread) send(dumped(uncheckedEntry(function, "unread", reasonOf(*function.unread))));
    return function.unread.has_value();
  });
  const auto check = [&](size_t i, const ChildJobs::Send& answer) {
    try {
      answer(dumped(checkFunction(checks, functions[i])));
    } catch (const Error& error) {
      answer(dumped(uncheckedEntry(functions[i], "unread", reasonOf(error))));
    }
  };
  runInChildren({.count = functions.size(),
                 .run = check,
                 .receive = [&](size_t /*i*/, const std::string& line) { send(line); },
                 .finish =
                     [&](size_t i, const std::string& failure) {
                       if (!failure.empty()) send(dumped(uncheckedEntry(functions[i], "unknown", failure)));
                     },
                 .processorSeconds = kOverrun * checks.budget + 1});
}

/// Gives an entry to each function of the text that a failed batch has said nothing of.
void addMissing(Project& project, Batch& batch, const std::string& status, const std::string& reason) {
  for (const std::string& file : batch.files) {
    for (const Outline::Mark& mark : project.outlineOf(absolutePath(file)).marks) {
      const auto isIt = [&](const ScanEntry& entry) {
        return entry["file"] == file && entry["line"] >= mark.line && entry["line"] <= mark.lastLine;
      };
      if (std::ranges::none_of(batch.entries, isIt))
        batch.entries.push_back(
            uncheckedEntry({{mark.name, Location::inFile(file, mark.line)}}, status, reason));
    }
  }
}

}  // namespace

int64_t Scan::count(std::string_view status) const {
  return std::ranges::count_if(functions, [&](const ScanEntry& entry) { return entry["status"] == status; });
}

std::vector<const ScanEntry*> Scan::ranked() const {
  std::vector<const ScanEntry*> faster;
  for (const ScanEntry& entry : functions) {
    if (isOptimized && !entry["diff"].is_null()) faster.push_back(&entry);
  }
  std::ranges::sort(faster, {}, [](const ScanEntry* entry) {
    return std::pair(-(*entry)["speedup"].get<double>(), entry);
  });
  return faster;
}

int64_t Scan::countFindings(std::string_view severity) const {
  int64_t total = 0;
  for (const ScanEntry& entry : functions) {
    for (const ScanEntry& finding : entry["findings"]) total += finding["severity"] == severity ? 1 : 0;
  }
  return total;
}

Scan scan(const ScanChecks& checks, const ScanOptions& options) {
  front::ReadOptions reading = options.reading;
  reading.forFaultsOnly = true;
  Project project(reading, {options.paths.begin(), options.paths.end()});
  if (options.compileCommands) project.readCompileCommands(*options.compileCommands);
  std::vector<Batch> batches = batchesOf(project, options);
  const ScanCache cache(options.cacheFolder);
  Scan result;
  std::vector<Batch*> open;
  size_t done = 0;
  size_t total = 0;
  for (Batch& batch : batches) {
    if (options.deadline.passed()) {
      open.push_back(&batch);
      continue;
    }
    // This also fills the project's own caches, which each child then finds ready.
    batch.cacheKey = cacheKey(project, batch.files, checks);
    if (const std::optional<ScanEntry> stored = cache.load(batch.cacheKey)) {
      batch.entries = stored->get<std::vector<ScanEntry>>();
      result.cached += batch.files.size();
    } else {
      open.push_back(&batch);
      total += batch.marks;
    }
  }

  const auto receive = [&](size_t i, const std::string& line) {
    open[i]->entries.push_back(ScanEntry::parse(line));
    if (options.progress) options.progress(std::min(++done, total), total);
  };
  const auto finish = [&](size_t i, const std::string& failure) {
    if (!failure.empty())
      return addMissing(project, *open[i], options.deadline.passed() ? "unknown" : "unread", failure);
    cache.store(open[i]->cacheKey, open[i]->entries);
  };
  runInChildren(
      {open.size(),
       [&](size_t i, const ChildJobs::Send& send) { scanBatch(project, *open[i], checks, reading, send); },
       receive, finish, options.jobs, kReadingSeconds, options.deadline});

  for (Batch& batch : batches) {
    result.files += batch.files.size();
    std::ranges::move(batch.entries, std::back_inserter(result.functions));
  }
  std::ranges::sort(result.functions, {}, [](const ScanEntry& entry) {
    return std::tuple(entry["file"].get<std::string>(), entry["line"].get<int>(),
                      entry["function"].get<std::string>());
  });
  result.isOptimized = options.optimizeBudget > 0;
  if (result.isOptimized) result.replacements = improve(checks, options, result.functions);
  return result;
}

}  // namespace lanesmith::driver

// `verify --all`: the functions of two files or folders, paired by name.
#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/verify_many.h"
#include "cli/versions.h"
#include "front/cce/project/outline.h"
#include "front/definitions.h"
#include "front/template_changes.h"
#include "support/text.h"

namespace lanesmith::cli {
namespace {

namespace fs = std::filesystem;
using front::FunctionText;
using Json = nlohmann::ordered_json;

struct KernelFile {
  std::string path;
  fs::path place;  ///< Below its folder, with no extension.
  std::vector<FunctionText> functions;
  std::optional<Error> error;
};

/// A file that cannot be read hides no other, if it is one of a folder's.
std::vector<KernelFile> filesOf(const Invocation& invocation, const std::string& path) {
  front::ReadOptions options = readOptions(invocation);
  options.function.clear();
  if (!fs::is_directory(path)) return {{path, {}, front::listFunctions(readNamed(path), options)}};
  std::vector<KernelFile> files;
  for (const char* extension : {".pto", ".mlir", ".cpp", ".cce", ".asc", ".h", ".hpp"}) {
    for (const NamedText& text : readFolder(path, extension)) {
      if (std::string_view(extension).starts_with(".h") && front::cce::Outline(text.text).marks.empty())
        continue;
      KernelFile& file = files.emplace_back(
          KernelFile{text.name, fs::path(text.name).lexically_relative(path).replace_extension()});
      try {
        file.functions = front::listFunctions(text, options);
      } catch (const Error& error) {
        file.error = error;
      }
    }
  }
  if (files.empty())
    throw Error(
        Location::inFile(path),
        "the folder has no .pto, .mlir, .cpp, .cce or .asc file, and no header with a vector function");
  std::ranges::sort(files, {}, &KernelFile::path);
  return files;
}

struct Entry {
  std::string name;  ///< Empty for a whole file.
  std::string sourcePath;
  std::string targetPath;
  const FunctionText* source = nullptr;
  const FunctionText* target = nullptr;
  PairOutcome outcome;
};

/// The namesake in the file at the same place, or else the only one anywhere.
Entry paired(const KernelFile& file, const FunctionText& function, const std::vector<KernelFile>& targets) {
  Entry entry{function.name, file.path, "", &function};
  std::vector<std::pair<const KernelFile*, const FunctionText*>> found;
  for (const KernelFile& target : targets) {
    const auto namesake = std::ranges::find(target.functions, function.name, &FunctionText::name);
    if (namesake != target.functions.end()) found.emplace_back(&target, &*namesake);
  }
  const auto isTwin = [&](const KernelFile& target) { return target.place == file.place; };
  if (std::ranges::any_of(targets, isTwin))
    std::erase_if(found, [&](const auto& each) { return !isTwin(*each.first); });
  if (found.size() == 1) {
    entry.targetPath = found.front().first->path;
    entry.target = found.front().second;
  } else {
    entry.outcome.error =
        Error(function.where, fmt::format("the target has {} function called {}",
                                          found.empty() ? "no" : "more than one", function.name));
  }
  return entry;
}

std::vector<Entry> pairUp(const std::vector<KernelFile>& sources, const std::vector<KernelFile>& targets,
                          const std::string& only) {
  std::vector<Entry> entries;
  for (const KernelFile& file : sources) {
    if (file.error) entries.push_back({.sourcePath = file.path, .outcome = {.error = file.error}});
    for (const FunctionText& function : file.functions) {
      if (!only.empty() && function.name != only && definitionOf(function.name) != only) continue;
      Entry entry = paired(file, function, targets);
      // A compiler may inline a helper. Its callers' verdicts then cover it.
      if (entry.target != nullptr || !function.isCalled || !only.empty()) entries.push_back(std::move(entry));
    }
  }
  if (entries.empty()) throw Error(fmt::format("the source has no function called {}", only));
  for (const KernelFile& file : targets) {
    if (file.error) entries.push_back({.targetPath = file.path, .outcome = {.error = file.error}});
  }
  return entries;
}

void decide(const Invocation& invocation, std::vector<Entry>& entries) {
  const isa::Isa isa = loadIsa(invocation);
  tbb::parallel_for(
      size_t{0}, entries.size(),
      [&](size_t i) {
        Entry& entry = entries[i];
        if (entry.target == nullptr) return;
        try {
          const ir::Function source = entry.source->read();
          // A thread that waits inside one proof must not start another, or the first would wait for it.
          entry.outcome = tbb::this_task_arena::isolate([&] {
            return verifyOneOfMany(invocation, isa, source, entry.target->read(), i + 1 == entries.size());
          });
        } catch (const Error& error) {
          entry.outcome.error = error;
        }
      },
      tbb::simple_partitioner());
}

/// A template whose instances are all proved may still have changed for other arguments.
void doubtTemplates(std::vector<Entry>& entries) {
  std::map<std::pair<std::string, std::string>, std::vector<Entry*>> templates;
  for (Entry& entry : entries) {
    if (entry.name.find('<') != std::string::npos)
      templates[{entry.sourcePath, definitionOf(entry.name)}].push_back(&entry);
  }
  for (const auto& [name, instances] : templates) {
    if (std::ranges::any_of(instances, [](const Entry* each) { return each->outcome.exit() != Exit::Done; }))
      continue;
    std::vector<ir::Function> sources;
    std::vector<ir::Function> targets;
    for (const Entry* each : instances) {
      sources.push_back(each->source->read());
      targets.push_back(each->target->read());
    }
    front::TemplateChanges changes(sources, targets);
    for (size_t i = 0; i < sources.size(); ++i) changes.noteCompared(sources[i], targets[i]);
    if (const std::optional<std::string> doubt = changes.doubt())
      instances.front()->outcome.verdict = prove::Verdict{prove::Unknown{*doubt}};
  }
}

std::vector<std::string> onlyInTarget(const std::vector<KernelFile>& targets,
                                      const std::vector<Entry>& entries) {
  std::set<const FunctionText*> used;
  for (const Entry& entry : entries) used.insert(entry.target);
  std::vector<std::string> names;
  for (const KernelFile& file : targets) {
    for (const FunctionText& function : file.functions) {
      if (!used.contains(&function) && !function.isCalled) names.push_back(function.name);
    }
  }
  return names;
}

void print(const std::vector<Entry>& entries, bool withPaths) {
  AssumptionList assumptions;
  for (const Entry& entry : entries) {
    const std::string path = withPaths && !entry.name.empty() ? entry.sourcePath + ": " : "";
    fmt::print("{}{}{}\n", path, entry.name.empty() ? "" : entry.name + ": ", entry.outcome.describe());
    assumptions.add(entry.outcome);
  }
  assumptions.print();
}

}  // namespace

Exit verifyAll(const Invocation& invocation) {
  const std::vector<KernelFile> sources = filesOf(invocation, invocation.text("SOURCE"));
  const std::vector<KernelFile> targets = filesOf(invocation, invocation.text("TARGET"));
  const std::string only = readOptions(invocation).function;
  std::vector<Entry> entries = pairUp(sources, targets, only);
  decide(invocation, entries);
  doubtTemplates(entries);

  Exit exit = Exit::Done;
  Json functions = Json::array();
  Json counts{{"equivalent", 0}, {"different", 0}, {"fault", 0}, {"unknown", 0}, {"error", 0}};
  for (const Entry& entry : entries) {
    exit = worstOf(exit, entry.outcome.exit());
    Json& count = counts[entry.outcome.name()];
    count = count.get<int>() + 1;
    Json item{{"name", entry.name}, {"source", entry.sourcePath}, {"target", entry.targetPath}};
    item.update(entry.outcome.json());
    functions.push_back(std::move(item));
  }
  const auto worst =
      std::ranges::find(entries, exit, [](const Entry& entry) { return entry.outcome.exit(); });
  const std::vector<std::string> unpaired =
      only.empty() ? onlyInTarget(targets, entries) : std::vector<std::string>();
  if (invocation.json()) {
    printJson({{"verdict", worst->outcome.name()},
               {"counts", counts},
               {"functions", functions},
               {"only_in_target", unpaired}});
    return exit;
  }
  print(entries, fs::is_directory(invocation.text("SOURCE")));
  if (!unpaired.empty()) fmt::print("only in the target, and not checked: {}\n", fmt::join(unpaired, ", "));
  std::vector<std::string> totals;
  for (const auto& [name, count] : counts.items()) {
    if (count != 0) totals.push_back(fmt::format("{} {}", count.get<int>(), name));
  }
  fmt::print("{}: {}\n", counted(std::ssize(entries), "function"), fmt::join(totals, ", "));
  return exit;
}

}  // namespace lanesmith::cli

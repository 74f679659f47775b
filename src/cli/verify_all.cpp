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
#include "front/cce/project/source_tree.h"
#include "front/definitions.h"
#include "front/template_changes.h"
#include "support/text.h"

namespace lanesmith::cli {
namespace {

namespace fs = std::filesystem;
using front::FunctionText;
using Json = nlohmann::ordered_json;

struct KernelFile {
  NamedText text;
  fs::path place;  ///< Below its folder, with no extension.
  std::vector<FunctionText> functions;
  std::optional<Error> error;
};

/// Whether a file that cannot be read may have held something to compare.
bool mayHoldKernel(const NamedText& file) {
  if (!front::cce::isSource(file.name)) return true;
  const front::cce::Outline outline(file.text);
  return !outline.marks.empty() || (outline.hasDeviceCode && !outline.hasEntry);
}

/// A file that cannot be read hides no other, if it is one of a folder's.
std::vector<KernelFile> filesOf(const Invocation& invocation, const std::string& path) {
  front::ReadOptions options = readOptions(invocation);
  options.function.clear();
  if (!fs::is_directory(path)) {
    const NamedText text = readNamed(path);
    return {{text, {}, front::listFunctions(text, options)}};
  }
  std::vector<KernelFile> files;
  for (const char* extension : {".pto", ".mlir", ".cpp", ".cce", ".asc", ".h", ".hpp"}) {
    for (const NamedText& text : readFolder(path, extension)) {
      if (front::cce::isHeader(text.name) && front::cce::Outline(text.text).marks.empty()) continue;
      KernelFile& file = files.emplace_back(
          KernelFile{text, fs::path(text.name).lexically_relative(path).replace_extension()});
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
  std::ranges::sort(files, {}, [](const KernelFile& file) -> const std::string& { return file.text.name; });
  return files;
}

/// Takes out of `files`, and returns, the host code and the operators' entries that neither version lets us
/// read.
std::vector<std::string> dropUnreadable(std::vector<KernelFile>& files,
                                        const std::vector<KernelFile>& others) {
  std::vector<std::string> dropped;
  std::erase_if(files, [&](const KernelFile& file) {
    const auto isReadTwin = [&](const KernelFile& other) {
      return other.place == file.place && !other.error && !front::cce::isHeader(other.text.name);
    };
    if (!file.error || mayHoldKernel(file.text) || std::ranges::any_of(others, isReadTwin)) return false;
    dropped.push_back(file.text.name);
    return true;
  });
  return dropped;
}

struct Entry {
  std::string name;  ///< Empty for a whole file.
  const KernelFile* sourceFile = nullptr;
  const KernelFile* targetFile = nullptr;
  const FunctionText* source = nullptr;
  /// Its namesake. If the target's own code makes no such instance, another one of that template.
  const FunctionText* target = nullptr;
  PairOutcome outcome;
  std::optional<ir::Function> instance;  ///< The one that is missing from the target, once it is made.

  [[nodiscard]] ir::Function readTarget() const { return instance ? *instance : target->read(); }
};

std::string pathOf(const KernelFile* file) { return file != nullptr ? file->text.name : ""; }

/// The namesake in the file at the same place, or else the only one anywhere.
Entry paired(const KernelFile& file, const FunctionText& function, const std::vector<KernelFile>& targets) {
  Entry entry{function.name, &file, nullptr, &function, nullptr, {.error = function.unread}};
  if (function.unread) return entry;
  const auto isTwin = [&](const KernelFile& target) { return target.place == file.place; };
  const bool hasTwin = std::ranges::any_of(targets, isTwin);
  std::vector<std::pair<const KernelFile*, const FunctionText*>> found;
  for (const KernelFile& target : targets) {
    if (hasTwin && !isTwin(target)) continue;
    auto namesake = std::ranges::find(target.functions, function.name, &FunctionText::name);
    if (namesake == target.functions.end()) {
      namesake = std::ranges::find_if(target.functions, [&](const FunctionText& other) {
        return isSameTemplate(function.name, other.name);
      });
    }
    if (namesake != target.functions.end()) found.emplace_back(&target, &*namesake);
  }
  if (found.size() == 1) {
    std::tie(entry.targetFile, entry.target) = found.front();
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
    if (file.error) entries.push_back({.sourceFile = &file, .outcome = {.error = file.error}});
    for (const FunctionText& function : file.functions) {
      if (!only.empty() && function.name != only && definitionOf(function.name) != only) continue;
      Entry entry = paired(file, function, targets);
      // A compiler may inline a helper. Its callers' verdicts then cover it.
      if (entry.target != nullptr || !function.isCalled || !only.empty()) entries.push_back(std::move(entry));
    }
  }
  if (entries.empty())
    throw Error(fmt::format("the source has no function {}", only.empty() ? "to compare" : "called " + only));
  for (const KernelFile& file : targets) {
    if (file.error) entries.push_back({.targetFile = &file, .outcome = {.error = file.error}});
  }
  return entries;
}

void makeInstances(const Invocation& invocation, std::vector<Entry>& entries) {
  for (Entry& entry : entries) {
    if (entry.target == nullptr || entry.target->name == entry.name) continue;
    try {
      entry.instance = readInstance(invocation, {entry.targetFile->text, entry.target->read()}, entry.name);
      if (entry.instance->name != entry.name)
        throw Error(entry.source->where, "the target has no function called " + entry.name);
    } catch (const Error& error) {
      entry.outcome.error = error;
    }
  }
}

void decide(const Invocation& invocation, const isa::Isa& isa, std::vector<Entry>& entries) {
  tbb::parallel_for(
      size_t{0}, entries.size(),
      [&](size_t i) {
        Entry& entry = entries[i];
        if (entry.target == nullptr || entry.outcome.error) return;
        try {
          const ir::Function source = entry.source->read();
          const ir::Function target = entry.readTarget();
          // A thread that waits inside one proof must not start another, or the first would wait for it.
          entry.outcome = tbb::this_task_arena::isolate(
              [&] { return verifyOneOfMany(invocation, isa, source, target, i + 1 == entries.size()); });
        } catch (const Error& error) {
          entry.outcome.error = error;
        }
      },
      tbb::simple_partitioner());
}

/// A template whose instances are all proved may still have changed for other arguments. Its first instance
/// then gets the verdict on all that can be found.
void decideTemplates(const Invocation& invocation, const isa::Isa& isa, std::vector<Entry>& entries) {
  std::map<std::pair<std::string, std::string>, std::vector<Entry*>> templates;
  for (Entry& entry : entries) {
    if (entry.name.find('<') != std::string::npos)
      templates[{pathOf(entry.sourceFile), definitionOf(entry.name)}].push_back(&entry);
  }
  for (const auto& [name, instances] : templates) {
    if (std::ranges::any_of(instances, [](const Entry* each) { return each->outcome.exit() != Exit::Done; }))
      continue;
    std::vector<ir::Function> sources;
    std::vector<ir::Function> targets;
    for (const Entry* each : instances) {
      sources.push_back(each->source->read());
      targets.push_back(each->readTarget());
    }
    front::TemplateChanges changes(sources, targets);
    for (size_t i = 0; i < sources.size(); ++i) changes.noteCompared(sources[i], targets[i]);
    if (!changes.doubt()) continue;
    Entry& first = *instances.front();
    first.outcome = verifyTemplate(invocation, isa, {first.sourceFile->text, sources.front()},
                                   {first.targetFile->text, targets.front()}, first.name);
  }
}

std::vector<std::string> onlyInTarget(const std::vector<KernelFile>& targets,
                                      const std::vector<Entry>& entries) {
  std::set<const FunctionText*> used;
  for (const Entry& entry : entries) {
    if (entry.target != nullptr && (entry.target->name == entry.name || entry.target->unread))
      used.insert(entry.target);
  }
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
    const std::string path = withPaths && !entry.name.empty() ? pathOf(entry.sourceFile) + ": " : "";
    fmt::print("{}{}{}\n", path, entry.name.empty() ? "" : entry.name + ": ", entry.outcome.describe());
    assumptions.add(entry.outcome);
  }
  assumptions.print();
}

}  // namespace

Exit verifyAll(const Invocation& invocation) {
  std::vector<KernelFile> sources = filesOf(invocation, invocation.text("SOURCE"));
  std::vector<KernelFile> targets = filesOf(invocation, invocation.text("TARGET"));
  std::vector<std::string> skipped = dropUnreadable(sources, targets);
  std::ranges::move(dropUnreadable(targets, sources), std::back_inserter(skipped));
  const std::string only = readOptions(invocation).function;
  std::vector<Entry> entries = pairUp(sources, targets, only);
  makeInstances(invocation, entries);
  const isa::Isa isa = loadIsa(invocation);
  decide(invocation, isa, entries);
  decideTemplates(invocation, isa, entries);

  Exit exit = Exit::Done;
  Json functions = Json::array();
  Json counts{{"equivalent", 0}, {"different", 0}, {"fault", 0}, {"unknown", 0}, {"error", 0}};
  for (const Entry& entry : entries) {
    exit = worstOf(exit, entry.outcome.exit());
    Json& count = counts[entry.outcome.name()];
    count = count.get<int>() + 1;
    Json item{
        {"name", entry.name}, {"source", pathOf(entry.sourceFile)}, {"target", pathOf(entry.targetFile)}};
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
               {"only_in_target", unpaired},
               {"skipped", skipped}});
    return exit;
  }
  print(entries, fs::is_directory(invocation.text("SOURCE")));
  if (!unpaired.empty()) fmt::print("only in the target, and not checked: {}\n", fmt::join(unpaired, ", "));
  if (!skipped.empty())
    fmt::print("not checked: {} of C++ with no vector function; --json lists them\n",
               counted(std::ssize(skipped), "file"));
  std::vector<std::string> totals;
  for (const auto& [name, count] : counts.items()) {
    if (count != 0) totals.push_back(fmt::format("{} {}", count.get<int>(), name));
  }
  fmt::print("{}: {}\n", counted(std::ssize(entries), "function"), fmt::join(totals, ", "));
  return exit;
}

}  // namespace lanesmith::cli

#include "front/cce/project/project.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "front/cce/header.h"
#include "support/digest.h"
#include "support/json_reader.h"

namespace lanesmith::front::cce {
namespace {

/// How many folders above a header are searched for an entry file, or else a header, that includes it.
constexpr int kEntryDistance = 2;
/// Holds a file that includes each header that was found by a search. It is deep, for names with `..`.
constexpr const char* kSearchedFolder = "/<searched>/1/2/3/4/5/6/7/8/9";
constexpr const char* kFirstFolder = "/<built-in>/first";
constexpr const char* kGeneratedHeader = "/<built-in>/generated.h";

std::vector<Path> allRoots(const std::vector<Path>& given, const ReadOptions& options) {
  std::vector<Path> roots;
  for (const Path& path : given) {
    std::error_code ignored;
    if (const std::optional<Path> root = projectRoot(path)) roots.push_back(*root);
    if (std::filesystem::is_directory(path, ignored)) roots.push_back(absolutePath(path / "").parent_path());
  }
  for (const std::string& folder : options.includeFolders)
    roots.push_back(absolutePath(Path(folder) / "").parent_path());
  return roots;
}

std::vector<std::string> wordsOfCommand(const JsonValue& entry) {
  if (const JsonValue* arguments = entry.find("arguments")) return arguments->texts();
  std::vector<std::string> words;
  std::istringstream command(entry.at("command").text());
  for (std::string word; command >> std::quoted(word);) words.push_back(word);
  return words;
}

/// The main header of the vendor's register API, if one of `folders` holds it.
std::optional<Path> vendorsRegisterApi(const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    for (const char* below : {"", "reg_compute", "basic_api/reg_compute"}) {
      const Path header = absolutePath(Path(folder) / below / "kernel_reg_compute_intf.h");
      std::error_code ignored;
      if (std::filesystem::is_regular_file(header, ignored)) return header;
    }
  }
  return std::nullopt;
}

}  // namespace

ParseRequest plainRequest(NamedText file, const ReadOptions& options) {
  ParseRequest request{
      std::move(file),
      builtInHeaders(),
      {"-std=gnu++20", "-fsigned-char", "-DNDEBUG", "-w", "-ferror-limit=5000", "-idirafter", kVendorFolder}};
  if (const std::optional<Path> api = vendorsRegisterApi(options.includeFolders)) {
    // Only that part of the vendor's kernel_operator.h can be read, so the built-in one must be found first.
    request.headers.push_back(
        {Path(kFirstFolder) / "kernel_operator.h",
         fmt::format("#define __LANESMITH_REG_API \"{}\"\n#include \"{}/kernel_operator.h\"\n", api->string(),
                     kVendorFolder)});
    request.arguments.insert(request.arguments.end(), {"-I", kFirstFolder});
  }
  for (const std::string& folder : options.includeFolders)
    request.arguments.insert(request.arguments.end(), {"-I", folder});
  for (const std::string& macro : options.definitions)
    request.arguments.insert(request.arguments.end(), {"-D", macro});
  if (options.forFaultsOnly) request.arguments.emplace_back("-D__LANESMITH_FAULTS_ONLY");
  return request;
}

Project::Project(ReadOptions options, const std::vector<Path>& roots)
    : options_(std::move(options)), tree_(allRoots(roots, options_)) {}

void Project::overlay(const Path& path, std::string text) {
  tree_.overlay(path, text);
  overlays_[path] = std::move(text);
}

void Project::readCompileCommands(const std::string& path) {
  const JsonValue root = JsonValue::parse(readNamed(path));
  for (const JsonValue& entry : root.items()) {
    const Path folder = Path(path).parent_path() / entry.at("directory").text();
    ReadOptions& own = commands_[absolutePath(folder / entry.at("file").text())];
    const std::vector<std::string> words = wordsOfCommand(entry);
    for (size_t i = 0; i < words.size(); ++i) {
      for (const std::string_view flag : {"-I", "-isystem", "-iquote", "-D"}) {
        if (!words[i].starts_with(flag) || (words[i] == flag && i + 1 == words.size())) continue;
        const std::string value = words[i] == flag ? words[i + 1] : words[i].substr(flag.size());
        flag == "-D" ? own.definitions.push_back(value)
                     : own.includeFolders.push_back(absolutePath(folder / value));
      }
    }
  }
}

/// A file with no command takes that of the nearest file that has one. The command line comes first.
ReadOptions Project::optionsFor(const Path& unit) const {
  ReadOptions options = options_;
  const auto nearest =
      std::ranges::max_element(commands_, {}, [&](const auto& each) { return nearness(each.first, unit); });
  if (nearest == commands_.end()) return options;
  std::ranges::copy(nearest->second.includeFolders, std::back_inserter(options.includeFolders));
  options.definitions.insert(options.definitions.begin(), nearest->second.definitions.begin(),
                             nearest->second.definitions.end());
  return options;
}

const SourceTree::Closure& Project::closureOf(const Path& unit) {
  const auto [entry, isNew] = closures_.try_emplace(unit);
  if (isNew) entry->second = tree_.closureOf(unit, optionsFor(unit).includeFolders);
  return entry->second;
}

std::vector<Path> Project::unitsOf(const Path& path) {
  std::vector<Path> units;
  std::vector<Path> umbrellas;
  Path folder = path.parent_path();
  for (int distance = 0; distance <= kEntryDistance && !outlineOf(path).hasEntry && isHeader(path);
       ++distance, folder = folder.parent_path()) {
    std::error_code ignored;
    std::set<Path> nearby;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
      nearby.insert(entry.path());
    for (const Path& other : nearby) {
      if (isSource(other) && std::filesystem::is_regular_file(other, ignored) &&
          (isHeader(other) ? distance > 0 : outlineOf(other).hasEntry) &&
          std::ranges::count(closureOf(other).files, path) > 0) {
        (isHeader(other) ? umbrellas : units).push_back(other);
      }
    }
  }
  if (units.empty() && !umbrellas.empty())
    units.push_back(
        std::ranges::max(umbrellas, {}, [&](const Path& each) { return closureOf(each).files.size(); }));
  units.push_back(path);
  return units;
}

ParseRequest Project::requestFor(const Path& unit) {
  const ReadOptions options = optionsFor(unit);
  ParseRequest request =
      plainRequest({unit, overlays_.contains(unit) ? overlays_.at(unit) : readFile(unit)}, options);
  for (const auto& [path, text] : overlays_) {
    if (path != unit) request.headers.push_back({path, text});
  }
  request.skipsMissingHeaders = true;
  const SourceTree::Closure& closure = closureOf(unit);
  for (const auto& [name, path] : closure.searched)
    request.headers.push_back(
        {(Path(kSearchedFolder) / name).lexically_normal(), fmt::format("#include \"{}\"\n", path.string())});
  request.headers.push_back({Path(kSearchedFolder) / "empty", ""});
  request.arguments.insert(request.arguments.end(),
                           {"-ferror-limit=0", "-fno-spell-checking", "-idirafter", kSearchedFolder});

  std::set<std::string> undefined;
  for (const Path& file : closure.files)
    undefined.insert(outlineOf(file).named.begin(), outlineOf(file).named.end());
  for (const Path& file : closure.files) {
    for (const std::string& name : outlineOf(file).defined) undefined.erase(name);
  }
  for (const std::string& macro : options.definitions) undefined.erase(macro.substr(0, macro.find('=')));
  for (const std::string& macro : elementTypeMacros(undefined, unit))
    request.arguments.push_back("-D" + macro);
  if (std::ranges::any_of(closure.files, [&](const Path& file) { return outlineOf(file).isAscendC; })) {
    if (!tilingStructs_) tilingStructs_.emplace(tree_);
    request.headers.push_back(
        {kGeneratedHeader,
         fmt::format("#include <op_kernel/math_util.h>\n#include <op_kernel/platform_util.h>\n{}",
                     tilingStructs_->define(undefined, unit))});
    request.arguments.insert(request.arguments.end(), {"-include", kGeneratedHeader});
  }
  return request;
}

std::vector<TemplateArgument> Project::elementTypesOf(const Path& unit, const Path& file) {
  std::map<std::string, std::string> values;
  for (const std::string& argument : requestFor(unit).arguments) {
    const std::string macro = argument.substr(argument.starts_with("-D") ? 2 : 0);
    const size_t equals = macro.find('=');
    if ((macro.starts_with("DTYPE_") || macro.starts_with("ORIG_DTYPE_")) && equals != std::string::npos)
      values[macro.substr(0, equals)] = macro.substr(equals + 1);
  }
  std::vector<TemplateArgument> named;
  for (const auto& each : values) {
    const auto namesIt = [&](const Path& other) {
      return (other != unit || other == file) && outlineOf(other).named.contains(each.first);
    };
    if (std::ranges::any_of(closureOf(unit).files, namesIt))
      named.push_back({each.first, each.second, each.first.starts_with("DTYPE_")});
  }
  return named;
}

std::string Project::digestOf(const Path& unit) {
  const ParseRequest request = requestFor(unit);
  std::string all = fmt::format("{}", fmt::join(request.arguments, "\n"));
  for (const NamedText& header : request.headers) all += header.name + header.text;
  for (const Path& file : closureOf(unit).files) all += file.string() + outlineOf(file).digest;
  return digest(all);
}

}  // namespace lanesmith::front::cce

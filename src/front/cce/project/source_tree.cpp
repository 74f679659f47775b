#include "front/cce/project/source_tree.h"

#include <algorithm>
#include <array>

#include "front/cce/header.h"
#include "support/error.h"

namespace lanesmith::front::cce {
namespace {

namespace fs = std::filesystem;

bool isFile(const Path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool hasStandIn(const std::string& name) {
  return std::ranges::count(builtInHeaders(), std::string(kVendorFolder) + "/" + name, &NamedText::name) > 0;
}

}  // namespace

Path absolutePath(const Path& path) { return fs::absolute(path).lexically_normal(); }

bool isSource(const Path& path) {
  constexpr std::array kExtensions{".h", ".hpp", ".hh", ".inc", ".cpp", ".cc", ".cxx", ".asc", ".cce"};
  return std::ranges::count(kExtensions, path.extension().string()) > 0;
}

bool isHeader(const Path& path) { return path.extension().string().starts_with(".h"); }

std::vector<Path> sourcesBelow(const Path& folder) {
  std::vector<Path> found;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
       entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (isSource(entry->path()) && entry->is_regular_file(error)) {
      found.push_back(entry->path());
    }
  }
  std::ranges::sort(found);
  return found;
}

std::optional<Path> projectRoot(const Path& path) {
  std::optional<Path> root;
  std::error_code ignored;
  for (Path folder = absolutePath(path); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
    if (isFile(folder / "CMakeLists.txt")) root = folder;
  }
  return root;
}

int64_t nearness(const Path& one, const Path& other) {
  return std::distance(one.begin(), std::ranges::mismatch(one, other).in1);
}

const Outline& SourceTree::outlineOf(const Path& path) {
  if (const auto known = outlines_.find(path); known != outlines_.end()) return known->second;
  try {
    return outlines_.emplace(path, readFile(path)).first->second;
  } catch (const Error&) {
    return outlines_.emplace(path, "").first->second;
  }
}

const std::multimap<std::string, Path>& SourceTree::files() {
  if (files_) return *files_;
  std::set<Path> all;
  for (const Path& root : roots_) {
    const auto holds = [&](const Path& other) {
      return other != root && nearness(other, root) == nearness(other, other);
    };
    if (std::ranges::any_of(roots_, holds)) continue;
    for (const Path& path : sourcesBelow(root)) all.insert(path);
  }
  files_.emplace();
  for (const Path& path : all) files_->emplace(path.filename(), path);
  return *files_;
}

/// The nearest file of that name which lies below each folder that `name` has.
std::optional<Path> SourceTree::search(const Path& name, const Path& includer) {
  // The standard headers have no extension, and a system header may share its name with anything.
  if (!name.has_extension() || isFile("/usr/include" / name)) return std::nullopt;
  std::optional<Path> best;
  const auto rank = [&](const Path& path) {
    return std::pair(nearness(path, includer), -nearness(path, path));
  };
  const auto [first, last] = files().equal_range(name.filename());
  for (auto entry = first; entry != last; ++entry) {
    const Path& path = entry->second;
    const auto isOnPath = [&](const Path& part) {
      return part == ".." || part == "." || std::find(path.begin(), path.end(), part) != path.end();
    };
    if (path != includer && std::ranges::all_of(name, isOnPath) && (!best || rank(path) > rank(*best)))
      best = path;
  }
  return best;
}

SourceTree::Closure SourceTree::closureOf(const Path& path, const std::vector<std::string>& includeFolders) {
  Closure closure{{path}};
  for (size_t done = 0; done < closure.files.size(); ++done) {
    const Path includer = closure.files[done];
    for (const std::string& name : outlineOf(includer).includes) {
      std::optional<Path> found;
      for (size_t i = 0; i <= includeFolders.size() && !found; ++i) {
        const Path direct =
            absolutePath((i == 0 ? includer.parent_path() : Path(includeFolders[i - 1])) / name);
        if (isFile(direct)) found = direct;
      }
      if (!found && !hasStandIn(name)) {
        found = search(name, includer);
        if (found) found = closure.searched.try_emplace(name, *found).first->second;
      }
      if (!found && name.starts_with('.') && std::ranges::count(closure.missing, name) == 0)
        closure.missing.push_back(name);
      if (found && std::ranges::count(closure.files, *found) == 0) closure.files.push_back(*found);
    }
  }
  return closure;
}

}  // namespace lanesmith::front::cce

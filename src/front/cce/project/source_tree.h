// The files of a project. Its build copies headers about, so an `#include` often names no path that exists.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "front/cce/project/outline.h"

namespace lanesmith::front::cce {

using Path = std::filesystem::path;

[[nodiscard]] Path absolutePath(const Path& path);
/// Whether the name is that of C++ source, or of a header.
[[nodiscard]] bool isSource(const Path& path);
[[nodiscard]] bool isHeader(const Path& path);
/// The sources below `folder`, sorted. Hidden folders are left out.
[[nodiscard]] std::vector<Path> sourcesBelow(const Path& folder);
/// The repository that holds `path`; or else the outermost folder above it that has a CMakeLists.txt.
[[nodiscard]] std::optional<Path> projectRoot(const Path& path);
/// How many folders, from the root down, two paths share.
[[nodiscard]] int64_t nearness(const Path& one, const Path& other);

/// All its paths are absolute.
class SourceTree {
 public:
  /// A file and all that it includes, whatever its `#if`s say.
  struct Closure {
    std::vector<Path> files;
    std::map<std::string, Path> searched;  ///< The headers that only a search of the tree has found.
    std::vector<std::string> missing;      ///< Those that are named by a relative path, and were not found.
  };

  explicit SourceTree(std::vector<Path> roots) : roots_(std::move(roots)) {}

  /// Takes `text` for the contents of `path`.
  void overlay(const Path& path, std::string_view text) { outlines_.insert_or_assign(path, Outline(text)); }
  /// That of a file that cannot be read is empty.
  const Outline& outlineOf(const Path& path);
  Closure closureOf(const Path& path, const std::vector<std::string>& includeFolders);
  /// By their names.
  const std::multimap<std::string, Path>& files();

 private:
  std::optional<Path> search(const Path& name, const Path& includer);

  std::vector<Path> roots_;
  std::optional<std::multimap<std::string, Path>> files_;
  std::map<Path, Outline> outlines_;
};

}  // namespace lanesmith::front::cce

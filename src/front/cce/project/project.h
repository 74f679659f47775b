// How to compile a file of an operator library, with no build system to ask.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "front/cce/parser.h"
#include "front/cce/project/generated.h"
#include "front/read.h"

namespace lanesmith::front::cce {

/// A request for `file` alone, with the options of the command line.
[[nodiscard]] ParseRequest plainRequest(NamedText file, const ReadOptions& options);

class Project {
 public:
  /// Missing headers are searched below `roots`, below the projects that hold them, and below each `-I`.
  Project(ReadOptions options, const std::vector<Path>& roots);

  /// Takes `text` for the contents of `path`.
  void overlay(const Path& path, std::string text);
  /// Takes the `-I` and `-D` of each source from a compile_commands.json. Throws `Error`.
  void readCompileCommands(const std::string& path);
  const Outline& outlineOf(const Path& path) { return tree_.outlineOf(path); }

  /// The files to compile in order to see `path` as it is used: the nearby entry files that include it, or
  /// else the largest header above it that does, and then the file itself.
  std::vector<Path> unitsOf(const Path& path);
  /// Throws `Error` if `unit` cannot be read.
  ParseRequest requestFor(const Path& unit);
  /// The values that `unit` is compiled with for the macros `DTYPE_*` and `ORIG_DTYPE_*`, as far as `file` or
  /// a header names them. Another build of the operator gives them other values.
  std::vector<TemplateArgument> elementTypesOf(const Path& unit, const Path& file);
  /// The headers of the project that `unit` includes, and that were not found.
  const std::vector<std::string>& missingHeadersOf(const Path& unit) { return closureOf(unit).missing; }
  /// It changes if anything does that `requestFor(unit)` would read.
  std::string digestOf(const Path& unit);

 private:
  [[nodiscard]] ReadOptions optionsFor(const Path& unit) const;
  const SourceTree::Closure& closureOf(const Path& unit);

  ReadOptions options_;
  SourceTree tree_;
  std::map<Path, std::string> overlays_;
  std::map<Path, ReadOptions> commands_;
  std::map<Path, SourceTree::Closure> closures_;
  std::optional<TilingStructs> tilingStructs_;
};

}  // namespace lanesmith::front::cce

// The vector functions of source files, each as a kernel by itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "front/cce/extracted.h"
#include "front/cce/project/project.h"

namespace lanesmith::front::cce {

struct Instance : Extracted {
  std::string arguments;  ///< Of its templates, such as `half, true`.
  bool isGuess = false;   ///< No code was seen to use these arguments.
  /// The same by name, and then the element types that the build of its operator chooses.
  std::vector<TemplateArgument> bindings;
};

struct VectorFunction {
  Site site;
  std::vector<Instance> instances;
  std::optional<Error> unread;  ///< Why it has no instances.

  /// As `--function` takes it: `Norm::Compute<half>#2`.
  [[nodiscard]] std::string selector(const std::string& arguments = {}) const;
};

/// For `Rewriting`, an instance has its variables, and is kept even if another has the same code.
enum class Purpose : uint8_t { Checking, Rewriting };

/// Asks the header for each library name that `errors` miss. Returns whether there was a new one.
bool declareMissingNames(const std::vector<ParseError>& errors, ParseRequest& request);

/// Those of `files`, in order; or only those that `options.function` names. Files that have an entry file in
/// common are parsed together. Throws `Error` only if Clang cannot be loaded.
[[nodiscard]] std::vector<VectorFunction> extract(Project& project, const std::vector<std::string>& files,
                                                  const ReadOptions& options,
                                                  Purpose purpose = Purpose::Checking);

}  // namespace lanesmith::front::cce

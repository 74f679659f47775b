// The one door to Clang. It lives in a module that is loaded when CCE is first read.
#pragma once

#include <string>
#include <vector>

#include "front/cce/syntax.h"
#include "support/files.h"

namespace lanesmith::front::cce {

/// Where Clang finds the built-in header, which it reads before the source.
inline constexpr const char* kHeaderPath = "/<built-in>/cce.h";
/// The variable of the built-in header that stands for a launch. It is as long as the `>>>` that it replaces.
inline constexpr const char* kLaunchVariable = "_Go";
/// If a source defines this variable, the function that it points at is the kernel.
inline constexpr const char* kEntryVariable = "__lanesmith_entry";

struct ParseError {
  Location where;
  std::string message;
  std::string function;  ///< Where the function whose body holds the error is defined; may be empty.
};

struct ParseRequest {
  NamedText file;
  std::vector<NamedText> headers;      ///< Files that are on no disk, by their paths.
  std::vector<std::string> arguments;  ///< For Clang.
  std::string function;                ///< Without template arguments; may be empty.
  bool isTemplate = false;             ///< Template arguments were given.
  bool takesSeveral = false;           ///< Several kernels are no error.
  bool mustExist = false;              ///< The file's only kernel does not stand in for `function`.
  /// The bodies that hold these errors are skipped. Each is reported only if the kernel calls its function.
  std::vector<ParseError> deferred;
};

/// Holds errors, or the name of a template, or a unit for each kernel.
struct ParseReply {
  std::vector<ParseError> errors;
  std::string templateName;  ///< The qualified name of the function, which has yet to be instantiated.
  std::vector<Unit> units;
};

/// Throws `Error` if the module cannot be loaded.
[[nodiscard]] ParseReply parse(const ParseRequest& request);

/// What the module exports.
extern "C" [[gnu::visibility("default")]] void lanesmithParseCce(const ParseRequest& request,
                                                                 ParseReply& reply);

}  // namespace lanesmith::front::cce

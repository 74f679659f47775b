// The one door to Clang. It lives in a module that is loaded when CCE is first read.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "front/cce/syntax.h"
#include "ir/program.h"
#include "support/files.h"

namespace lanesmith::front::cce {

/// The folder of the headers that lanesmith brings. No message points into them.
inline constexpr const char* kBuiltInFolder = "/<built-in>/";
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
  std::string missing;   ///< The name that was not declared, if that is the error. `std` for any in `std::`.
};

/// A vector function as it is written: a `__VEC_SCOPE__`, or a whole function.
struct Site {
  std::string name;  ///< Of the function that it is, or that it is in, with its classes.
  Location location;
  ir::Span span;         ///< In its file: the braces of the scope, or those of the function's body.
  ir::Span function;     ///< The whole definition of that function.
  int ordinal = 0;       ///< Which scope of its function it is, from 1; 0 for a whole function.
  int scopes = 0;        ///< How many its function has.
  bool isPlain = false;  ///< Its function is no member, and takes only pointers and numbers.
  bool isPatch =
      false;  ///< It is an `if` that chooses between new code and the original, and `span` is all of it.
  std::set<std::string> macros;  ///< Those that its function may expand, with `Extraction::findsMacros`.
};

/// What a template parameter, or a macro for an element type, stands for. Both sides are C++.
struct TemplateArgument {
  std::string name;
  std::string value;
  bool isType = false;
};

/// A site under one choice of template arguments. It has a unit or an error.
struct Offer {
  std::string arguments;   ///< Such as `half, true`: those of its class, and then its own.
  bool isGuess = false;    ///< No code uses these arguments.
  bool isVariant = false;  ///< It is offered only because `Extraction::withVariants` asks.
  std::optional<Unit> unit;
  ParseError error;
  /// The arguments by name. None if C++ cannot test for one of them.
  std::optional<std::vector<TemplateArgument>> bindings;
};

/// Asks for the vector functions of a source that may not compile as a whole.
struct Extraction {
  /// The files to take them from: each one's absolute path, and the name that messages give it.
  std::vector<std::pair<std::string, std::string>> files;
  std::string function;                ///< Only this one, if it is given. It need not have a scope.
  std::vector<std::string> arguments;  ///< Its template arguments, if they are given.
  size_t mostInstances = 1;
  /// Returns why it could not use an offer. Other template arguments may then be tried.
  std::function<std::optional<ParseError>(const Site&, const Offer&)> take;
  /// Also offers each other instance that the code uses, and each that has one argument changed.
  bool withVariants = false;
  /// Offers a patch twice: the original without its test, as it was before, and then the new code alone.
  bool splitsPatches = false;
  bool findsMacros = false;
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
  bool skipsMissingHeaders = false;
  /// If it is set, errors stop nothing, and the reply has no units.
  std::optional<Extraction> extraction;
};

/// Holds errors, or the name of a template, or a unit for each kernel.
struct ParseReply {
  std::vector<ParseError> errors;
  std::string templateName;  ///< The qualified name of the function, which has yet to be instantiated.
  std::vector<Unit> units;
  std::string missingHeader;  ///< One that the built-in headers need. Nothing is read without it.
};

/// Throws `Error` if the module cannot be loaded, or the standard library is not installed.
[[nodiscard]] ParseReply parse(const ParseRequest& request);

/// What the module exports.
extern "C" [[gnu::visibility("default")]] void lanesmithParseCce(const ParseRequest& request,
                                                                 ParseReply& reply);

}  // namespace lanesmith::front::cce

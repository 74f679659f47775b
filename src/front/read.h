// Text to programs, whatever the language.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ir/program.h"
#include "support/files.h"

namespace lanesmith::front {

/// A function that was taken out of the code around it has this marker. Its arguments have no order of their
/// own.
inline constexpr std::string_view kExtractedMarker = "lanesmith.extracted";
/// An instance of a template that was read only for `ReadOptions::withVariants` has this one.
inline constexpr std::string_view kVariantMarker = "lanesmith.variant";

struct ReadOptions {
  std::string function;                     ///< The one to take from a file that has several.
  std::vector<std::string> includeFolders;  ///< For CCE.
  std::vector<std::string> definitions;     ///< For CCE: `NAME` or `NAME=VALUE`.
  bool mustExist = false;                   ///< A file's only function does not stand in for `function`.
  std::optional<uint64_t> ctrl;             ///< For CCE: CTRL on entry, if not that of a launched kernel.

  /// Of a function with several vector scopes, the first stands for all.
  bool takesFirstScope = false;
  /// A template also gives every other instance that is found to compile.
  bool withVariants = false;
  /// Only faults are looked for, so a library function whose result has no model may be read as one that has.
  bool forFaultsOnly = false;
  /// Throws `Error` for a function whose template arguments were guessed wrongly.
  std::function<void(const ir::Function&)> checkGuess;
  /// Is told of each vector function that cannot be read, in place of an exception.
  std::function<void(const std::string& name, const Error&)> onUnread;
};

/// The chosen function of `file`, with its calls inlined. The language is recognised from the text. Spans are
/// offsets into `file.text` as it was given. Throws a located `Error`.
[[nodiscard]] ir::Function readFunction(const NamedText& file, const ReadOptions& options = {});

/// Every function of `file` that no other calls, in order; or only the one that `options` names.
[[nodiscard]] std::vector<ir::Function> readFunctions(const NamedText& file, const ReadOptions& options = {});

}  // namespace lanesmith::front

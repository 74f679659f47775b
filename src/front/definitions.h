// The functions of a file, each to be read by itself.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "front/read.h"

namespace lanesmith::front {

struct FunctionText {
  std::string name;
  /// Throws a located `Error`. Safe to call from any thread.
  std::function<ir::Function()> read;
  bool isCalled = false;        ///< By another function of the file, which inlines it.
  std::optional<Error> unread;  ///< What `read` throws, if that is known already.

  /// In a log of IR dumps: the pass that gave this text, as its banner names it. Otherwise empty.
  std::string pass;
  Location where;
  /// Equal for two dumps that mean the same because they say the same.
  std::string fingerprint;
};

/// Each function as the file last shows it, less those for the cube unit or the host. Where names repeat, the
/// second is `NAME#2`. Throws a located `Error` if the file cannot be divided into functions.
[[nodiscard]] std::vector<FunctionText> listFunctions(const NamedText& file, const ReadOptions& options);

/// Each dump of those functions in a log, in order. Throws `Error` if the file is no such log.
[[nodiscard]] std::vector<FunctionText> listDumps(const NamedText& log);

}  // namespace lanesmith::front

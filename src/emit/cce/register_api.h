// Calls of intrinsics as calls of Ascend C's register API, by the table in `specs/ascendc.map`.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emit/cce/style.h"

namespace lanesmith::emit::cce {

struct ApiCall {
  std::string intrinsic;
  /// The text of each argument, by the word that the table has for it.
  std::map<std::string, std::string> words;
  bool takesRegisters = false;
  /// Gives the name of a variable that starts as `address`, and that the call may change.
  std::function<std::string()> copyAddress;
  /// Declares a `CastTrait` unless that has been done, and gives its name.
  std::function<std::string(const std::string& stem, const std::string& fields)> trait;
};

/// Nothing if the API has no such function.
[[nodiscard]] std::optional<std::string> spell(const ApiCall& call, const Style& style);

}  // namespace lanesmith::emit::cce

// The text from which a variable gets its value before a vector scope.
#pragma once

#include <map>
#include <string>

#include "front/cce/clang/slicer.h"

namespace lanesmith::front::cce {

/// For each variable or member that the code before the scope may set: the words of the statements that set
/// it and of those that set what these read, with a digest of the declarations that they use.
[[nodiscard]] std::map<std::string, std::string> originsIn(const Slice& slice);

}  // namespace lanesmith::front::cce

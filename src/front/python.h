#pragma once

#include <string_view>

#include "support/files.h"

namespace lanesmith::front {

/// Throws an `Error` that says how to get a kernel's IR, if `text`, the `kernelText` of `file`, is Python.
void refusePython(const NamedText& file, std::string_view text);

}  // namespace lanesmith::front

#pragma once

#include <string>

#include "ir/program.h"

namespace lanesmith::ir {

/// Equal only for functions that differ in no more than their names and their lines.
[[nodiscard]] std::string fingerprint(const Function& function);

}  // namespace lanesmith::ir

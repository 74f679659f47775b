// CCE source to a program.
#pragma once

#include "front/read.h"

namespace lanesmith::front::cce {

/// `file` is as `kernelText` leaves it. Throws a located `Error`.
[[nodiscard]] ir::Function readFunction(const NamedText& file, const ReadOptions& options);

}  // namespace lanesmith::front::cce

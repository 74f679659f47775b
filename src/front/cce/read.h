// CCE source to a program.
#pragma once

#include "front/read.h"
#include "front/wanted.h"

namespace lanesmith::front::cce {

/// `file` is as `kernelText` leaves it. Throws a located `Error`.
[[nodiscard]] std::vector<ir::Function> read(const NamedText& file, const ReadOptions& options,
                                             Wanted wanted);

}  // namespace lanesmith::front::cce

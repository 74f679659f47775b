#pragma once

#include "search/problem.h"

namespace lanesmith::search {

/// Throws `Error` unless `problem` is as `problem.h` describes it. Whether its ops are legal is for the
/// specs.
void validate(const Problem& problem);

}  // namespace lanesmith::search

// What stands before new C++: a comment on what was done, and a test of the conditions that it needs.
#pragma once

#include "driver/optimize/workbench.h"

namespace lanesmith::driver {

/// `written` is proved under the options of `bench`, and `result` says how it came about. Throws `Error` if
/// it needs a test that cannot be written.
[[nodiscard]] emit::Version versionOf(const Workbench& bench, const Attempt& written,
                                      const Optimized& result);

}  // namespace lanesmith::driver

// The order of a lowering's steps, and the registers that it takes.
#pragma once

#include "search/lowering.h"

namespace lanesmith::search {

/// The value that `value` is a bitcast of, or itself.
[[nodiscard]] const Operand& uncast(const Lowering& lowering, const Operand& value);

/// `lowering` finishes each store before it starts on the next, which takes the fewest registers. Where its
/// chains are long, this interleaves as many as `limits` allow. It fills in the register counts, and returns
/// whether they are within the limits.
[[nodiscard]] bool arrange(Lowering& lowering, const RegisterCount& limits);

}  // namespace lanesmith::search

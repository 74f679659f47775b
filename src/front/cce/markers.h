// What the reader and the printer leave for each other.
#pragma once

#include <string_view>

namespace lanesmith::front::cce {

/// In `ir::Function::markers`. The function's own text opens no vector scope: it is a `__simd_vf__` function,
/// or its caller opens one.
inline constexpr std::string_view kRunsInVectorScope = "lanesmith.runs_in_vector_scope";

/// How the comment above new code starts. An `if` whose first branch opens with it is one vector function.
inline constexpr std::string_view kPatchNote = "Optimized by lanesmith";

}  // namespace lanesmith::front::cce

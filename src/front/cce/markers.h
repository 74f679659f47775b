// What the reader notes in `ir::Function::markers`, for the printer.
#pragma once

#include <string_view>

namespace lanesmith::front::cce {

/// The function's own text opens no vector scope: it is a `__simd_vf__` function, or its caller opens one.
inline constexpr std::string_view kRunsInVectorScope = "lanesmith.runs_in_vector_scope";

}  // namespace lanesmith::front::cce

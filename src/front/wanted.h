#pragma once

#include <cstdint>

namespace lanesmith::front {

/// What a reader does with a file that has several kernels, when no function is named.
enum class Wanted : uint8_t { One, AllKernels };

}  // namespace lanesmith::front

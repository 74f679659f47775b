// The release that this build belongs to.
#pragma once

#include <string>

namespace lanesmith {

/// Such as "0.2.0".
std::string version();

}  // namespace lanesmith

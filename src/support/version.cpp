#include "support/version.h"

namespace lanesmith {

std::string version() { return LANESMITH_VERSION; }

}  // namespace lanesmith

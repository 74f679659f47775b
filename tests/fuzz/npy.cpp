// NumPy arrays: whatever is read can be written, and read again.
#include "cli/npy.h"

#include "target.h"

namespace lanesmith::fuzz {

void feed(const NamedText& file) { requireRoundTrip(cli::parseNpy(file), cli::printNpy, cli::parseNpy); }

}  // namespace lanesmith::fuzz

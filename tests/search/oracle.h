// Checks a lowering by running it, against a reading of the problem that shares nothing with the searches.
#pragma once

#include <string>

#include "search/search.h"

namespace lanesmith::testing {

/// What is wrong with `lowering` on seeded random inputs; empty if nothing is. Buffers end where the problem
/// says reads must, and a prefix problem is tried at several lengths.
[[nodiscard]] std::string flawIn(const isa::Isa& isa, const search::Problem& problem,
                                 const search::Lowering& lowering);

}  // namespace lanesmith::testing

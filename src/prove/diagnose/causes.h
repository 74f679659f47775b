// Traces a wrong value back to the operation at which it first goes wrong.
#pragma once

#include <unordered_set>
#include <vector>

#include "term/pool.h"

namespace lanesmith::prove {

/// What the source computes, and what the target computes in its place.
struct Divergence {
  term::Term expected;
  term::Term actual;
};

/// The wrong operand of `wrong`, then the wrong operand of that, and so on while both sides do the same
/// operation. It ends at a value that is among `right`, which the source computes too: that one is only in
/// the wrong place.
[[nodiscard]] std::vector<Divergence> causesOf(term::Pool& pool, Divergence wrong,
                                               const std::unordered_set<const term::Node*>& right);

}  // namespace lanesmith::prove

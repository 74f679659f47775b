// The bytes that loads and stores touch, and the dependences between them.
#pragma once

#include <optional>
#include <vector>

#include "analysis/loop_nest.h"

namespace lanesmith::analysis {

struct Access {
  const Statement* statement = nullptr;
  bool isStore = false;
  Atom root;
  /// In bytes from `root`; the whole address if that is an absolute one.
  Index offset;
  /// No byte further on than this is touched. None if any byte from `root` may be.
  std::optional<int64_t> extent;
  /// The loops around it, from the outermost.
  std::vector<const Statement*> loops;
};

/// None if `statement` touches no memory. It must stay in place.
[[nodiscard]] std::optional<Access> accessOf(const Statement& statement);
/// All those in `block` and its loops, in order.
[[nodiscard]] std::vector<Access> accessesIn(std::span<const Statement> block);

/// Whether the two may be in one buffer.
[[nodiscard]] bool mayAlias(const Access& a, const Access& b);
/// Whether the two may touch one byte while all the loops around both are in the same trip.
[[nodiscard]] bool mayOverlap(const Access& a, const Access& b);

/// Holds each `d` such that `b`, in trip `i + d` of the loop that `counter` counts, may touch a byte that `a`
/// touches in trip `i`. It may be empty. The `loops` of both must start inside that loop.
///
/// Rows at a stride that is known only at run time are taken to stay apart.
[[nodiscard]] Range dependenceDistances(const Access& a, const Access& b, const Atom& counter);

/// Whether no trip of `loop` stores to a byte that another trip touches.
[[nodiscard]] bool tripsAreIndependent(const Statement& loop);

}  // namespace lanesmith::analysis

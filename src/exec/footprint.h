// The accesses of an execution, and the loops that they stand in.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "exec/ordering.h"
#include "exec/position.h"
#include "ir/program.h"

namespace lanesmith::exec {

/// A loop of which one iteration was executed, standing for all. An iteration may be several trips.
struct Loop {
  const ir::Op* op = nullptr;
  const Loop* outer = nullptr;
  term::Term count;     ///< Of iterations; at least 1.
  term::Term variable;  ///< Any number below `count`.
  term::Term index;     ///< How many iterations come before this one: `variable`, or its mirror image.
  int64_t trips = 1;    ///< In one iteration.
  Handover handover;
};

/// The loops around `innermost` and itself, outermost first.
[[nodiscard]] std::vector<const Loop*> nestOf(const Loop* innermost);
[[nodiscard]] std::vector<term::Term> variablesOf(const Loop* innermost);
/// Whether `inner` is `outer` or lies in it. Everything lies in no loop.
[[nodiscard]] bool encloses(const Loop* outer, const Loop* inner);
/// The innermost loop around both.
[[nodiscard]] const Loop* commonLoop(const Loop* a, const Loop* b);

using Terms = std::shared_ptr<const std::vector<term::Term>>;

/// The bytes that one access may touch, in each iteration of its loops.
struct Footprint {
  Position at;
  int64_t length = 0;
  term::Term when;  ///< Whether it touches any byte.
  Terms mask;       ///< For each byte, whether it is touched. Null if `when` says so of all.
  Terms values;     ///< Of a store by a DMA pipe: what it writes.
  const ir::Op* op = nullptr;
  const Loop* loop = nullptr;
  Stamp stamp;

  /// Takes the bytes from `at` that are `enabled` where `guard` holds. The length is 0 if there are none.
  void cover(const Position& start, std::span<const term::Term> enabled, term::Term guard);

  [[nodiscard]] bool isStore() const { return stamp.isStore(); }
  [[nodiscard]] term::Term enabled(int64_t byte) const { return mask != nullptr ? (*mask)[byte] : when; }
  /// The condition that it touches the byte at `offset` in its frame.
  [[nodiscard]] term::Term touches(int64_t offset) const {
    return offset >= at.offset && offset - at.offset < length ? enabled(offset - at.offset)
                                                              : term::boolean(false);
  }
};

}  // namespace lanesmith::exec

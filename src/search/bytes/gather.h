// A gather can read any register, so only the likely ones are tried: those that hold a goal's items in the
// order of the input they come from. Its indices must be computed, since a kernel has no constant pool.
#pragma once

#include <optional>
#include <vector>

#include "search/assembler.h"
#include "search/bytes/goal.h"

namespace lanesmith::search::bytes {

/// For lane `first + i`: `base` plus each term's `factor * ((i + phase) / divisor)`. It counts modulo the
/// number of lanes.
struct Indices {
  struct Term {
    int divisor = 1;
    int phase = 0;
    int factor = 0;
  };
  int laneBytes = 1;
  int first = 0;
  int base = 0;
  std::vector<Term> terms;

  [[nodiscard]] int at(int lane) const;
};

struct Gather {
  Lanes source;
  Indices indices;
};

[[nodiscard]] std::vector<Gather> gathersFor(const Tile& tile, const Lanes& goal);

/// The first lane of `goal` whose item cannot share such a register with those before it, if there is one.
[[nodiscard]] std::optional<int> firstLaneOutOfReach(const Tile& tile, const Lanes& goal);

/// Whether the specs have the ops that `assemble` uses.
[[nodiscard]] bool canComputeIndices(const Library& library, int laneBytes);
Operand assemble(const Indices& indices, Assembler& assembler);

}  // namespace lanesmith::search::bytes

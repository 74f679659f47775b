// The indices of a gather. They must be computed, since a kernel has no constant pool.
#pragma once

#include <optional>
#include <vector>

#include "search/assembler.h"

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

/// Indices that give each lane from `first` on what is `wanted` of it, unless that is negative.
[[nodiscard]] std::optional<Indices> fitIndices(const std::vector<int>& wanted, int first);

/// Whether the specs have the ops that `assemble` uses.
[[nodiscard]] bool canComputeIndices(const Library& library, int laneBytes);
Operand assemble(const Indices& indices, Assembler& assembler);

}  // namespace lanesmith::search::bytes

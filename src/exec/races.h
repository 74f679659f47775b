// Finds races: two accesses to the same bytes, one of them a store, that nothing orders.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "exec/overlap.h"
#include "exec/run.h"

namespace lanesmith::exec {

struct Race {
  enum class Kind : uint8_t {
    Plain,
    Transfers,  ///< Two transfers of one DMA pipe write the same bytes.
    /// An address of one comes from data, so the two may meet. It stands for all the accesses of their two
    /// instructions, and `when` is true.
    Indexed,
  };

  Kind kind = Kind::Plain;
  const Footprint* earlier = nullptr;
  const Footprint* later = nullptr;
  const Loop* across = nullptr;  ///< The loop in whose different iterations they are, if any.
  term::Term when;
  int64_t offset = 0;  ///< Of a byte that both may touch, in the frame of `later`.
};

/// Narrows a load to the bytes that something uses.
using LiveBytes = std::function<void(Footprint&)>;

/// Of two ops that certainly race, only the first race is given.
[[nodiscard]] std::vector<Race> findRaces(Symbols& symbols, const std::deque<Footprint>& accesses,
                                          const Ordering& ordering, const Deadline& deadline,
                                          const LiveBytes& live = {});

/// Buffers are named as the arguments of `function`.
[[nodiscard]] Fault faultOf(const ir::Function& function, const Race& race);

}  // namespace lanesmith::exec

// Decides one box: proves it, finds a violation in it, or says how to divide it.
#pragma once

#include <optional>
#include <set>

#include "prove/explore.h"
#include "prove/lemmas.h"
#include "prove/replay.h"

namespace lanesmith::prove {

struct BoxReport {
  Visit visit;
  std::optional<Violation> violation;
  std::set<const isa::Fact*> facts;
  bool proved = false;
  /// The source certainly stays within memory somewhere in the box.
  bool inhabited = false;
  bool leavesMemory = false;  ///< The source does, throughout the box.
  bool produces = false;      ///< The source stays within memory, and stores or returns something.
  bool computedAddresses = false;
  /// Of a box that is unknown: only the bits of NaNs were seen to differ.
  bool onlyNanBits = false;
  /// The goal that failed holds a float sum, minimum or maximum of another.
  bool reduces = false;
  bool putOff = false;  ///< It is unknown only because such a goal got no full effort.
};

/// Which goals get `Effort::Full`. Reductions in two orders can take it very long, to no end.
enum class Persistence : uint8_t { None, AllButReductions, All };

[[nodiscard]] BoxReport checkBox(const Question& question, const Box& box, Lemmas& lemmas,
                                 Persistence persistence);

}  // namespace lanesmith::prove

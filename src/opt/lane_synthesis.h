// Discovers rules of algebra on one lane: it enumerates short expressions over the lane-wise instructions of
// the specs, pairs those that agree on test vectors, and proves the pairs.
#pragma once

#include "opt/lane_rule.h"
#include "support/deadline.h"

namespace lanesmith::opt {

struct SynthesisOptions {
  /// The search runs on the first type of each list, and what it finds is proved for each of the list.
  std::vector<std::vector<ir::Element>> families;
  /// Such as `vadd`. With none given, all lane-wise instructions are used.
  std::vector<std::string> instructions;
  Deadline deadline;
};

struct Synthesis {
  /// Each result has fewer instructions than its pattern, and at most one.
  std::vector<LaneRule> rules;
  int64_t expressions = 0;  ///< That were run on test vectors.
  int64_t unproved = 0;     ///< Pairs that agreed on them, and were proved for no type.
};

/// The result is the same for any number of threads. Throws `OutOfTime`.
[[nodiscard]] Synthesis synthesizeLaneRules(const isa::Isa& isa, const SynthesisOptions& options);

}  // namespace lanesmith::opt

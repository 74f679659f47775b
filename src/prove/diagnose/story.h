// Violations, told in elements and source lines.
#pragma once

#include "prove/guess/replay.h"
#include "prove/lane/lemmas.h"

namespace lanesmith::prove {

[[nodiscard]] Faulty tellFault(const Question& question, const Violation& violation);

/// It tells the first element that differs at the violation's integers, if it can find inputs that show it.
[[nodiscard]] Counterexample tellDifference(const Question& question, const Violation& violation,
                                            Lemmas& lemmas);

/// Such as `with total = 129`; empty if there are no integers.
[[nodiscard]] std::string withIntegers(const Question& question, const std::vector<int64_t>& integers);

/// Such as `rows = 3, cols = 64`.
[[nodiscard]] std::string spellIntegers(const Question& question, const std::vector<int64_t>& integers);

}  // namespace lanesmith::prove

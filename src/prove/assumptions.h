// What a verdict rests on, in words.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "prove/question.h"

namespace lanesmith::prove {

/// The defaults, the options, and the `facts` that no upstream test pins.
[[nodiscard]] std::vector<std::string> listAssumptions(const Question& question,
                                                       const std::set<const isa::Fact*>& facts,
                                                       bool computedAddresses);

/// The inputs that a proof covers.
[[nodiscard]] std::string describeDomain(const Question& question);

}  // namespace lanesmith::prove

// What a verdict rests on, in words.
#pragma once

#include <string>
#include <vector>

#include "prove/check/proof.h"

namespace lanesmith::prove {

/// The defaults, the options, and what the obligations assumed, with the facts that no upstream test pins.
[[nodiscard]] std::vector<std::string> listAssumptions(const Question& question, const Reliance& reliance);

/// The inputs that a proof covers.
[[nodiscard]] std::string describeDomain(const Question& question);

}  // namespace lanesmith::prove

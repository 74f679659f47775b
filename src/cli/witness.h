#pragma once

#include <string>

#include "prove/verify.h"

namespace lanesmith::cli {

/// Writes the inputs of `witness` below `folder`: `argN.bin` for each buffer or register, `ub.bin`, and
/// `witness.json`, which lists the options that `run` replays them with. Returns those options.
[[nodiscard]] std::string writeWitness(const std::string& folder, const ir::Function& source,
                                       const prove::Counterexample& witness);

}  // namespace lanesmith::cli

// The files that let someone check a verdict. A folder holds those of one verdict: an earlier one's are
// removed.
#pragma once

#include <span>
#include <string>

#include "prove/verify.h"

namespace lanesmith::cli {

/// Writes the inputs of `witness`, unless it is null, below `folder`: `argN.bin` for each buffer or register,
/// `ub.bin`, and `witness.json`, which lists the options that `run` replays them with. Returns those options.
[[nodiscard]] std::string writeWitness(const std::string& folder, const ir::Function& source,
                                       const prove::Counterexample* witness);

/// Writes each as `query-NNNN.smt2`.
void writeQueries(const std::string& folder, std::span<const std::string> queries);

}  // namespace lanesmith::cli

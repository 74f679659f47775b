// What the terms of a goal or of an execution hold.
#pragma once

#include "prove/guess/report.h"
#include "prove/lane/lemmas.h"

namespace lanesmith::prove {

struct Contents {
  explicit Contents(const Goal& goal);

  const term::Function* uninterpreted = nullptr;
  bool reduces = false;
  bool multiplies = false;       ///< Two integer variables, which is slow in a solver.
  bool summariesDiffer = false;  ///< One side has a fold or opaque contents that the other lacks.
};

/// Why `goal` is neither proved nor refuted. `replayed` is the replay of its refutation, if there was one.
[[nodiscard]] Doubt doubtOf(const Question& question, const Goal& goal, const Replay& replayed,
                            Obstacle obstacle);

/// The undefined values that reach memory or a result.
[[nodiscard]] std::vector<Leak> leaksOf(const Trial& trial, const exec::Outcome& outcome);

}  // namespace lanesmith::prove

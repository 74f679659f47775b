// Tries to prove one case, and where that fails, to refute it or to divide it.
#pragma once

#include "prove/guess/report.h"
#include "prove/lane/lemmas.h"

namespace lanesmith::prove {

struct Inquiry {
  const Question& question;
  Lemmas& lemmas;
  Persistence persistence = Persistence::All;
  /// With no target, every fault is wanted, and these are the ones that were found before.
  std::set<FaultKey> known;
  bool hasLeftMemory = false;  ///< An earlier case has given a point at which the source does.
};

/// Several threads may share `inquiry`.
[[nodiscard]] Report visit(const Inquiry& inquiry, const Task& task);

}  // namespace lanesmith::prove

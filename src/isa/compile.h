#pragma once

#include "isa/isa.h"
#include "isa/language/tape.h"
#include "isa/match.h"

namespace lanesmith::isa {

struct Instruction::Bound {
  Tape tape;
  Traits traits;
};

/// Runs the statements that `form` has matched. Throws a `Refusal`, or an `Error` located in the spec.
[[nodiscard]] std::unique_ptr<Instruction::Bound> compile(const Library& library, const Match& match,
                                                          const Form& form);

}  // namespace lanesmith::isa

// Closed forms for what a loop carries. For the files of this folder.
#pragma once

#include <span>

#include "exec/memory.h"

namespace lanesmith::exec {

/// One number that a loop carries: a scalar, a lane, a bit of a mask, or the contents of a buffer.
struct Recurrence {
  term::Term entry;     ///< Before the first iteration.
  term::Term variable;  ///< Stands for it before any iteration.
  term::Term next;      ///< After that iteration, in terms of the variables.
  /// Its closed form before the iteration `Loop::index`, and after the last. No terms until it is solved.
  term::Term current;
  term::Term final;
};

/// `term`, which is about the iteration `loop.index`, for the iteration `index`.
[[nodiscard]] term::Term atIteration(Symbols& symbols, const Loop& loop, term::Term term, term::Term index);

/// Whether `form` is `entry` before the first iteration, and `next` before each one that follows this one.
[[nodiscard]] bool isInductive(Symbols& symbols, const Loop& loop, term::Term entry, term::Term form,
                               term::Term next);

/// Guesses closed forms for those integers that are invariant, step, count down or lag. Each is to be
/// checked.
void guessInductions(Symbols& symbols, const Loop& loop, std::span<Recurrence* const> integers);

/// Solves all of them, so that the closed forms hold by construction. An accumulator becomes a fold, an
/// opaque term that is the same for the same recurrence in any loop of either program.
void solveRecurrences(Symbols& symbols, const Loop& loop, std::span<Recurrence* const> all,
                      const Memory::NormalForm& normalForm);

}  // namespace lanesmith::exec

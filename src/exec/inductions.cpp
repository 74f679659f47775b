// Guesses for the integers that a loop carries. Nothing here is trusted.
#include <algorithm>
#include <utility>

#include "exec/recurrences.h"
#include "term/facts.h"

namespace lanesmith::exec {
namespace {

using term::Term;
using term::wide;

/// `next` is in terms of this one variable.
Term guess(Symbols& symbols, const Loop& loop, const Recurrence& integer, Term next) {
  const int width = integer.entry.width();
  const auto after = [&](Term value) {
    Substitution with(symbols);
    with.set(integer.variable, value);
    return with(next);
  };
  const auto holds = [&](Term form) {
    return isBounded(form) && isInductive(symbols, loop, integer.entry, form, after(form));
  };
  if (after(integer.entry) == integer.entry) return integer.entry;
  if (!isBounded(integer.entry) || !isBounded(next)) return {};
  const Term step = atIteration(symbols, loop, after(integer.entry) - integer.entry, wide(0));
  if (const Term form = integer.entry + step * extract(loop.index, 0, width); holds(form)) return form;
  const Term large = term::constant(width, term::lowBits(width) >> 1);
  const Term left = zext(integer.entry, 64) - zext(large - after(large), 64) * loop.index;
  if (const Term form = extract(ite(slt(wide(0), left), left, wide(0)), 0, width); holds(form)) return form;
  const Term before = atIteration(symbols, loop, after(integer.entry), loop.index - wide(1));
  if (holds(before)) return before;
  for (const Term later : {before, integer.entry + step}) {
    if (const Term form = ite(slt(wide(0), loop.index), later, integer.entry); holds(form)) return form;
  }
  return {};
}

}  // namespace

void guessInductions(Symbols& symbols, const Loop& loop, std::span<Recurrence* const> integers) {
  // One integer may step by another, and then waits until that one is solved.
  for (bool progress = true; std::exchange(progress, false);) {
    for (Recurrence* integer : integers) {
      if (!integer->current.isNone()) continue;
      Substitution known(symbols);
      for (const Recurrence* other : integers) {
        if (other != integer && !other->current.isNone()) known.set(other->variable, other->current);
      }
      const Term next = known(integer->next);
      const std::vector<Term> needed = symbols.loopVariablesOf(std::array{next});
      const bool waits = std::ranges::any_of(integers, [&](const Recurrence* other) {
        return other != integer && std::ranges::count(needed, other->variable) > 0;
      });
      if (!waits) integer->current = guess(symbols, loop, *integer, next);
      if (integer->current.isNone()) continue;
      Substitution own(symbols);
      own.set(integer->variable, integer->current);
      integer->final = atIteration(symbols, loop, own(next), loop.count - wide(1));
      progress = true;
    }
  }
}

}  // namespace lanesmith::exec

// Guesses for the integers that a loop carries. Nothing here is trusted.
#include <algorithm>
#include <utility>

#include "exec/recurrences.h"
#include "support/induction.h"
#include "term/facts.h"

namespace lanesmith::exec {
namespace {

using term::Term;
using term::wide;

/// The `Numbers` of one integer. `next` is in terms of its variable alone.
class Guesser {
 public:
  Guesser(Symbols& symbols, const Loop& loop, const Recurrence& integer, Term next)
      : symbols_(symbols), loop_(loop), integer_(integer), next_(next) {}

  [[nodiscard]] Term guess() const {
    const Term entry = integer_.entry;
    if (at(entry, next_) == entry) return entry;
    if (!isBounded(entry) || !isBounded(next_)) return {};
    if (const auto steady = findInduction(*this, entry, integer_.variable, next_))
      return steady->after(*this, loop_.index);
    const Term before = atIteration(symbols_, loop_, at(entry, next_), loop_.index - wide(1));
    if (isClosedForm(before)) return before;
    for (const Term later : {before, entry + firstOf(next_ - integer_.variable)}) {
      if (const Term form = ite(slt(wide(0), loop_.index), later, entry); isClosedForm(form)) return form;
    }
    return {};
  }

  /// A large count is far from its clamp.
  [[nodiscard]] std::optional<Term> beforeClamp(Term next) const {
    const Term large = term::constant(width(), term::lowBits(width()) >> 1);
    return integer_.variable + (at(large, next) - large);
  }
  [[nodiscard]] bool holds(Induction<Term>& induction) const {
    induction.step = firstOf(induction.step);
    return isClosedForm(induction.after(*this, loop_.index));
  }
  [[nodiscard]] Term times(Term step, Term trips) const { return step * extract(trips, 0, width()); }
  [[nodiscard]] Term leftOf(Term start, Term step, Term trips) const {
    const Term left = zext(start, 64) - zext(term::constant(width(), 0) - step, 64) * trips;
    return extract(ite(slt(wide(0), left), left, wide(0)), 0, width());
  }

 private:
  [[nodiscard]] int width() const { return integer_.entry.width(); }
  /// `term`, where the variable holds `value`.
  [[nodiscard]] Term at(Term value, Term term) const {
    Substitution with(symbols_);
    with.set(integer_.variable, value);
    return with(term);
  }
  [[nodiscard]] Term firstOf(Term term) const {
    return atIteration(symbols_, loop_, at(integer_.entry, term), wide(0));
  }
  [[nodiscard]] bool isClosedForm(Term form) const {
    return isBounded(form) && isInductive(symbols_, loop_, integer_.entry, form, at(form, next_));
  }

  Symbols& symbols_;
  const Loop& loop_;
  const Recurrence& integer_;
  Term next_;
};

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
      if (!waits) integer->current = Guesser(symbols, loop, *integer, next).guess();
      if (integer->current.isNone()) continue;
      Substitution own(symbols);
      own.set(integer->variable, integer->current);
      integer->final = atIteration(symbols, loop, own(next), loop.count - wide(1));
      progress = true;
    }
  }
}

}  // namespace lanesmith::exec

// Ways to make a case simpler. Each throws `Refined` if it applies, and otherwise returns.
#pragma once

#include <span>

#include "prove/check/trial.h"
#include "prove/guess/plan.h"

namespace lanesmith::prove {

class Refiner {
 public:
  using Terms = std::span<const term::Term>;

  Refiner(Trial& trial, const Plan& plan) : trial_(trial), plan_(plan) {}

  /// Where `condition` holds, and where it does not. `precondition` says the first in the user's words.
  void split(term::Term condition, const std::string& precondition = "") const;
  /// By a comparison of parameters that `condition` holds.
  void splitByLiteral(term::Term condition) const;
  /// Halves the values of an integer term, with the smaller part nearer to zero.
  void bisect(term::Term integer) const;
  /// Multiplies the period of the parameters in `sum`, until their counts' coefficients are multiples of
  /// `divisor`.
  void regroup(const term::Linear& sum, int64_t divisor) const;
  /// The same, for each quotient in `terms`.
  void regroupQuotients(Terms terms) const;
  /// Unrolls the loops whose variables `terms` divide by a small number, as `i % 2` does.
  void unrollQuotients(Terms terms) const;
  /// Sets apart the values for which `terms` choose otherwise, or for which their parameters wrap.
  void splitChoices(Terms terms) const;
  /// Sets apart the values for which an address of `outcome` wraps in some iteration.
  void unwrapIterations(const exec::Outcome& outcome) const;
  /// Has the loops of `outcome` that store at falling addresses count from their ends.
  void reverse(const exec::Outcome& outcome) const;
  /// Has each of these loops take two trips at a time, unless it was unrolled before.
  void unrollTwice(std::span<const ir::Op* const> loops) const;
  /// Takes one by one the values of the parameter in `terms` that has the fewest, if it has at most `most`.
  void pin(Terms terms, Wide most) const;
  /// Goes on with what `pin` has started.
  void continuePinning() const;
  [[noreturn]] void replan(Plan plan) const { throw Refined{{{trial_.values(), std::move(plan)}}}; }

  void note(const ir::Op& loop, const exec::Partition& partition) {
    partitions_.emplace_back(&loop, partition);
  }
  void forget() { partitions_.clear(); }
  /// Of the loops that were noted.
  [[nodiscard]] std::vector<term::Term> counts() const;

 private:
  void unwrap(const term::Node& wrap) const;
  /// A division is understood where its divisor is positive and its dividend is not negative.
  void splitSigns(const term::Node& division) const;
  void splitOffFar(Terms terms, int64_t far) const;

  Trial& trial_;
  const Plan& plan_;
  std::vector<std::pair<const ir::Op*, exec::Partition>> partitions_;
};

}  // namespace lanesmith::prove

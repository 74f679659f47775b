// Linear inequalities over the integers, decided by Fourier-Motzkin elimination. A proof asks thousands of
// tiny questions of this kind while it builds its terms, and a call of Z3 costs more than most whole proofs.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/range.h"

namespace lanesmith::term {

/// A bound of this size or more is no bound.
inline constexpr Wide kUnbounded = Wide{1} << 100;
inline constexpr Range kAnyInteger{-kUnbounded, kUnbounded};

/// The products of their values.
[[nodiscard]] Range productOf(const Range& a, const Range& b);

/// The sum of `terms` and `constant` is not negative.
struct Inequality {
  std::vector<std::pair<int, Wide>> terms;  ///< In order of variable, with no zero coefficient.
  Wide constant = 0;

  /// Adds `factor` times `other`. False, with this left in any state, if the numbers grow too large.
  [[nodiscard]] bool add(const Inequality& other, Wide factor);
  auto operator<=>(const Inequality&) const = default;
};

struct Inequalities {
  std::vector<Range> variables;
  std::vector<Inequality> rows;

  /// Narrows the variables' ranges by the rows. False if there is no solution.
  [[nodiscard]] bool propagate();

  /// Holds the values that `variable` takes in the solutions. Nothing, if there is shown to be no solution.
  /// With a negative `variable`, only that answer counts.
  [[nodiscard]] std::optional<Range> project(int variable) &&;

  /// An SMT-LIB script that asks for a solution.
  [[nodiscard]] std::string smtLib() const;
};

}  // namespace lanesmith::term

// Terms over variables of known range: lengths, counts and addresses. They are kept as linear forms with
// intervals, so that most questions about them are settled as they are built, with no solver.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "support/range.h"
#include "term/pool.h"

namespace lanesmith::term {

/// A term that depends on one variable with at most this many values is tabulated, which makes its range
/// exact and makes equal conditions one term.
inline constexpr int kTabulatedValues = 1024;

/// A variable of 64 bits in a signed `range`, or the constant if that holds one value.
[[nodiscard]] Term boundedVariable(Pool& pool, Symbol symbol, Range range);
/// A variable from 0 up to but not including `limit`, which is a positive bounded variable.
[[nodiscard]] Term below(Symbol symbol, Term limit);
/// The greatest value that such a variable takes, as a term: its limit less one.
[[nodiscard]] Term lastBelow(Term variable);
/// The condition that a bounded variable is in its range.
[[nodiscard]] Term inRange(const Node& variable);

/// Whether `term` is a constant, or is built from bounded variables alone.
[[nodiscard]] inline bool isBounded(Term term) { return term.isConstant() || term.node().bounds != nullptr; }

/// Holds every value of `term`: signed if it has 64 bits, unsigned if fewer.
[[nodiscard]] Range rangeOf(Term term);

/// The variable over which `term` is tabulated, if it is.
[[nodiscard]] const Node* soleVariable(Term term);
/// The value of a constant or tabulated `term` when its variable is `position` above its least value.
[[nodiscard]] uint64_t tabulated(Term term, size_t position);

/// A sum of multiples of 64-bit nodes, modulo 2^64.
struct Linear {
  std::vector<std::pair<const Node*, int64_t>> parts;  ///< In order of id, with no zero coefficient.
  int64_t constant = 0;

  /// Adds `factor` times `other`.
  Linear& add(const Linear& other, int64_t factor = 1);
  [[nodiscard]] int64_t coefficient(const Node& node) const;
  /// Of the sum over the integers, which is the term's value wherever it fits in 64 bits.
  [[nodiscard]] Range range() const;
};

/// A form whose low bits are the bounded `term`.
[[nodiscard]] Linear toLinear(Term term);
[[nodiscard]] Term fromLinear(const Linear& linear, int width = 64);

}  // namespace lanesmith::term

// Integer terms: lengths, counts and addresses, built from variables of known range. Each is kept as a
// polynomial over atoms. An atom is a variable, a floor quotient, a choice or some opaque value. A comparison
// is kept as a literal, `constant < polynomial`. Most questions about them are settled as they are built.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "support/linear_form.h"
#include "support/range.h"
#include "term/pool.h"

namespace lanesmith::term {

/// A variable of 64 bits in a signed `range`, or the constant if that holds one value.
[[nodiscard]] Term boundedVariable(Pool& pool, Symbol symbol, Range range);

/// A variable from 0 up to but not including `limit`, which must be positive wherever the facts hold.
[[nodiscard]] Term below(Pool& pool, Symbol symbol, Term limit);

/// The limit of such a variable; no term for any other node.
[[nodiscard]] Term limitOf(const Node& node);

/// The same bits as `data`, as an integer term.
[[nodiscard]] Term asInteger(Term data);

/// Whether `term` is an integer term or a constant.
[[nodiscard]] inline bool isBounded(Term term) { return term.isConstant() || term.node().bounds != nullptr; }

/// Whether `term` depends on anything but bounded variables.
[[nodiscard]] bool isFromData(Term term);

/// Holds every value of `term`: signed if it has 64 bits, unsigned if fewer. It uses the pool's facts.
[[nodiscard]] Range rangeOf(Term term);

struct ById {
  bool operator()(const Node* a, const Node* b) const { return a->id < b->id; }
};
/// A sum of multiples of atoms and of their products.
using Linear = LinearForm<const Node*, ById>;

/// A form whose low bits are the bounded `term`.
[[nodiscard]] Linear toLinear(Term term);
[[nodiscard]] Term fromLinear(const Linear& linear, int width = 64);

/// `linear` without the parts that do not show in its low `width` bits.
[[nodiscard]] Linear reduced(const Linear& linear, int width);

/// Holds every value of the sum over the integers, which is the term's value wherever it fits in 64 bits.
[[nodiscard]] Range rangeOf(const Linear& linear);

/// The atoms that a part of a linear form is the product of, in order of id.
[[nodiscard]] std::vector<const Node*> factorsOf(const Node& part);

/// The floor of `a / divisor`, for `a` of 64 bits.
[[nodiscard]] Term floorQuotient(Term a, int64_t divisor);

/// An atom that is `dividend / divisor`, rounded down.
struct Quotient {
  Term dividend;
  int64_t divisor = 1;
};
[[nodiscard]] std::optional<Quotient> asQuotient(const Node& atom);

/// Whether `atom` stands for a sum or a product that may wrap round 64 bits. That is its one operand.
[[nodiscard]] inline bool isOpaque(const Node& atom) {
  return atom.kind == Kind::SignExtend && atom.operands[0].width() == 64;
}

/// The condition that `threshold < subject` is `holds`.
struct Literal {
  const Node* subject = nullptr;
  int64_t threshold = 0;
  bool holds = true;
};
[[nodiscard]] std::optional<Literal> asLiteral(Term condition);

}  // namespace lanesmith::term

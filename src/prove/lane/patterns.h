// Matches the patterns of `identities.h` against terms.
#pragma once

#include <array>
#include <functional>

#include "prove/lane/identities.h"

namespace lanesmith::prove {

/// What each variable of a pattern stands for.
class Bindings {
 public:
  [[nodiscard]] term::Term& operator[](term::Term variable) {
    return terms_.at(variable.node().symbol.index);
  }
  [[nodiscard]] term::Term operator[](term::Term variable) const {
    return terms_.at(variable.node().symbol.index);
  }
  [[nodiscard]] bool inOrder() const { return precedes(terms_[0], terms_[1]); }

 private:
  std::array<term::Term, Theory::kMostVariables> terms_;
};

/// The ways in which a term has the shape of a pattern, with the operands of a commutative function in either
/// order. The condition of a selection is not looked at: that is for the caller to compare.
class Matcher {
 public:
  Matcher(term::Term pattern, term::Term term) : pattern_(pattern), term_(term) {}

  /// Finds the next way, if there is one.
  [[nodiscard]] bool next();
  [[nodiscard]] const Bindings& bindings() const { return bindings_; }

 private:
  [[nodiscard]] bool match(term::Term pattern, term::Term term);
  [[nodiscard]] bool bind(term::Term pattern, term::Term term);

  term::Term pattern_;
  term::Term term_;
  Bindings bindings_;
  unsigned swaps_ = 0;  ///< Bit i: whether the i-th commutative function that is met is taken the other way.
  int met_ = 0;
  int mostMet_ = 0;
};

/// `pattern` with its variables replaced, and each of its nodes made anew by `make`.
[[nodiscard]] term::Term instantiate(
    term::Term pattern, const Bindings& bindings,
    const std::function<term::Term(const term::Node&, std::span<const term::Term>)>& make);

}  // namespace lanesmith::prove

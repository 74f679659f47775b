#pragma once

#include <memory>
#include <utility>

#include "term/rewrite.h"

namespace lanesmith::prove {

/// Gives terms of one pool their normal form: it applies the identities of `identities.h`, and then puts each
/// tree of one associative operation into a fixed order. A normal form has the bits of its term, but where
/// `--allow-reorder` or the source's `reassoc` allows another order.
class Reassociator {
 public:
  explicit Reassociator(term::Pool& pool);
  ~Reassociator();
  Reassociator(const Reassociator&) = delete;
  Reassociator& operator=(const Reassociator&) = delete;

  [[nodiscard]] term::Term operator()(term::Term term);
  /// The same for two terms that should be equal. A sum whose order the source leaves free takes the target's
  /// order. That choice is remembered, so one proof must use one Reassociator for all its goals.
  [[nodiscard]] std::pair<term::Term, term::Term> operator()(term::Term source, term::Term target);

 private:
  class Passes;
  std::unique_ptr<Passes> passes_;
};

}  // namespace lanesmith::prove

#pragma once

#include <unordered_set>

#include "term/rewrite.h"

namespace lanesmith::prove {

/// Puts the operands of each tree of one associative or commutative operation into a fixed order, as far as
/// the pool's options allow. A solver cannot do that for a reduction of any size.
class Reassociator {
 public:
  explicit Reassociator(term::Pool& pool);
  Reassociator(const Reassociator&) = delete;
  Reassociator& operator=(const Reassociator&) = delete;

  [[nodiscard]] term::Term operator()(term::Term term);

 private:
  [[nodiscard]] term::Term rewrite(const term::Node& node, std::span<const term::Term> operands);

  term::Pool& pool_;
  term::Rewriter rewriter_;
  std::unordered_set<const term::Node*> seen_;
  /// Of trees. Flattening every inner node would be quadratic.
  std::unordered_set<const term::Node*> roots_;
};

}  // namespace lanesmith::prove

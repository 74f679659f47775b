// The sums whose order the source leaves free, as VMI's `reassoc` does.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "prove/lane/simplifier.h"

namespace lanesmith::prove {

/// The source may take any order for such a sum, so a proof may choose the one that the target takes. It must
/// choose once for each sum, however often that is used.
class FreeSums {
 public:
  explicit FreeSums(Simplifier& simplifier) : simplifier_(simplifier) {}

  /// The term of the target, in normal form, in which to look for orders.
  void lookIn(term::Term target) { target_ = target; }
  /// A value that `numeric::anyOrderSum` may take on these operands, which are in normal form.
  [[nodiscard]] term::Term choose(ir::Element element, std::span<const term::Term> operands);

 private:
  void index();
  [[nodiscard]] uint64_t hashOf(term::Term term) const;

  Simplifier& simplifier_;
  term::Term target_;
  std::unordered_set<const term::Node*> seen_;
  /// Of the target's sums: a hash of their terms which ignores order, grouping and zeros.
  std::unordered_map<const term::Node*, uint64_t> hashes_;
  std::unordered_map<uint64_t, std::vector<const term::Node*>> sums_;  ///< By that hash, operands first.
};

}  // namespace lanesmith::prove

// Rewrites that keep a term's value, so that equal values are more often one term.
#pragma once

#include <map>
#include <unordered_map>

#include "prove/lane/reassociate.h"
#include "term/bounded.h"

namespace lanesmith::prove {

/// For the terms of one pool.
class NormalForms {
 public:
  explicit NormalForms(term::Pool& pool);

  /// Simplifies each arm of a choice by its condition, and then reassociates.
  [[nodiscard]] term::Term operator()(term::Term term) { return reassociate(pruned_(term)); }

  /// Only the first of those.
  [[nodiscard]] term::Term pruned(term::Term term) { return pruned_(term); }

  /// `term` where the subject of a literal lies in `range`.
  [[nodiscard]] term::Term given(const term::Node& subject, const Range& range, term::Term term);

  /// Whether `node` or anything below it is a literal.
  [[nodiscard]] bool hasLiterals(const term::Node& node);

  Reassociator reassociate;

 private:
  [[nodiscard]] term::Term prune(const term::Node& node, std::span<const term::Term> operands);

  term::Pool& pool_;
  term::Rewriter pruned_;
  std::map<std::pair<const term::Node*, Range>, term::Rewriter> cases_;
  std::vector<uint8_t> literals_;  ///< By id: 0 if it is not known, 1 for no and 2 for yes.
};

}  // namespace lanesmith::prove

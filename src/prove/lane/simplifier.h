// Applies the identities of `identities.h`.
#pragma once

#include <unordered_map>

#include "prove/lane/properties.h"

namespace lanesmith::prove {

/// Makes nodes to which no identity applies, and which have the very bits of the nodes asked for.
///
/// Most identities say nothing of the bits of a NaN. Such a one is applied where the value is known to be no
/// NaN, where `--nans-equal` gives both sides the same NaN, or in an operand of a function that cannot see
/// those bits. One that may change the sign of a zero is applied only in an operand of a comparison.
class Simplifier {
 public:
  explicit Simplifier(term::Pool& pool) : pool_(pool) {}

  /// The operation of `shape`, on operands that are simplified already.
  [[nodiscard]] term::Term make(const term::Node& shape, std::span<const term::Term> operands);
  /// The simplified `term` as an operand of `function`, which may be simpler still.
  [[nodiscard]] term::Term asOperand(const term::Function& function, term::Term term);
  /// Whether two terms have the same bits, given that they are equal but for those of a NaN.
  [[nodiscard]] bool sameNans(term::Term a, term::Term b, ir::Element element);

  [[nodiscard]] PropertyAnalysis& analysis() { return analysis_; }

 private:
  [[nodiscard]] term::Term apply(const term::Function& function, std::span<const term::Term> operands);
  [[nodiscard]] term::Term fuseSelections(const term::Node& parts);
  /// A simplest term that equals `term` within `tolerance`.
  [[nodiscard]] term::Term relax(term::Term term, ir::Element element, Tolerance tolerance);
  [[nodiscard]] term::Term relaxOperands(const term::Node& node, ir::Element element, Tolerance tolerance);
  /// By the first identity that applies at the top, or no term.
  [[nodiscard]] term::Term rewrite(const term::Node& node, ir::Element element, Tolerance tolerance);

  term::Pool& pool_;
  PropertyAnalysis analysis_;
  std::unordered_map<uint64_t, term::Term> done_;  ///< By node, type and tolerance.
  std::unordered_map<const term::Node*, term::Term> fused_;
  int depth_ = 0;
};

}  // namespace lanesmith::prove

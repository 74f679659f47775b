// Which float additions are steps of a reduction, and so may be regrouped under `--allow-reorder`.
#pragma once

#include <unordered_map>

#include "prove/lane/properties.h"

namespace lanesmith::prove {

/// A step adds terms of one kind. Adding a constant other than zero is no step, and nor is taking one term
/// from another: `(x + c) - c` is written for the sake of its rounding. A fused multiply-add is a step whose
/// term is the exact product.
class SumSteps {
 public:
  explicit SumSteps(PropertyAnalysis& analysis) : analysis_(analysis) {}

  /// Ask about operands before their users, or this recurses as deep as the sum is long.
  [[nodiscard]] bool isStep(const term::Node& node);
  /// Of a function that a step may apply: what it adds, and how that overflows.
  [[nodiscard]] const Signature* signatureOf(const term::Node& node);

 private:
  enum class Sign : uint8_t { Zero, Plain, Negated, Constant };

  [[nodiscard]] Sign signOf(term::Term term, ir::Element element);
  [[nodiscard]] bool isNegated(term::Term term, ir::Element element);

  PropertyAnalysis& analysis_;
  std::unordered_map<const term::Node*, std::optional<Sign>> steps_;  ///< The sign of the terms of each step.
};

}  // namespace lanesmith::prove

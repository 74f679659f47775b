// What the operations share: where their functions are kept, and the parts of a result that nobody specifies.
#pragma once

#include <span>
#include <string>

#include "numeric/number.h"
#include "term/pool.h"

namespace lanesmith::numeric {

using Operands = std::span<const term::Term>;

/// The one function called `name`. The first call has `complete` fill in everything but the name.
[[nodiscard]] const term::Function& intern(const std::string& name,
                                           const std::function<void(term::Function&)>& complete);

/// A yes-or-no question about the hardware that no source settles. `run` takes the answer to be no.
[[nodiscard]] const term::Function& openQuestion(const std::string& name, const std::string& fact);

/// `ite(condition, ifTrue(), ifFalse)`, which leaves no unused term in the pool when the condition is false.
template <typename Make>
[[nodiscard]] term::Term rarely(term::Term condition, const Make& ifTrue, term::Term ifFalse) {
  return condition.is(0) ? ifFalse : ite(condition, ifTrue(), ifFalse);
}

/// The NaN that one operation gives: certainly a NaN, but with any sign and payload.
class NanResult {
 public:
  NanResult(const Format& format, const std::string& operation);

  /// The NaN for `operands` where `condition` holds, and `otherwise` elsewhere.
  [[nodiscard]] term::Term where(term::Term condition, term::Pool& pool, Operands operands,
                                 term::Term otherwise) const;

 private:
  const Format* format_;
  const term::Function* own_;
  const term::Function* common_;
};

/// How `round` and `roundToInteger` are to treat one operand, for one pair of types.
class RoundingRule {
 public:
  RoundingRule(Rounding mode, ir::Element from, ir::Element to);
  [[nodiscard]] Rounder operator()(term::Pool& pool, term::Term operand) const;

 private:
  Rounding mode_;
  const term::Function* departs_ = nullptr;
};

/// For the names of functions.
[[nodiscard]] std::string_view spelling(Overflow overflow);

}  // namespace lanesmith::numeric

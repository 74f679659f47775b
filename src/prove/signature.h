// Which conversion or arithmetic operation a function is.
#pragma once

#include <optional>

#include "numeric/operations.h"

namespace lanesmith::prove {

struct Signature {
  std::optional<numeric::Operation> operation;  ///< None for a conversion.
  ir::Element operand = ir::Element::F32;
  ir::Element result = ir::Element::F32;  ///< I1 for a comparison.
  numeric::Rounding rounding = numeric::Rounding::NearestEven;
  numeric::Overflow overflow = numeric::Overflow::NoSaturate;

  [[nodiscard]] bool compares() const { return operation && result == ir::Element::I1; }
  /// Whether the first two operands may change places, but for the bits of a NaN result.
  [[nodiscard]] bool commutes() const;
};

/// Nothing, unless `function` is one that `numeric::arithmetic` or `numeric::conversion` gives.
[[nodiscard]] std::optional<Signature> signatureOf(const term::Function& function);

}  // namespace lanesmith::prove

#pragma once

#include <string>

#include "ir/builder.h"
#include "search/lift/analysis.h"

namespace lanesmith::lift {

/// Turns closed forms back into ops. An atom is a value of the analysed function or a newer `index`.
class ScalarCode {
 public:
  ScalarCode(const Analysis& analysis, ir::Builder& builder) : analysis_(analysis), builder_(builder) {}

  [[nodiscard]] ir::ValueId index(const Affine& form);
  /// A pointer to `element`, and an offset from it in elements, that together give the byte `address`. For an
  /// absolute address, the pointer is to `fixedPart`.
  [[nodiscard]] std::pair<ir::ValueId, Affine> address(const Affine& address, int64_t fixedPart,
                                                       ir::Element element);
  /// A new value equal to `value`, an integer or a pointer, made from its closed form.
  [[nodiscard]] ir::ValueId recompute(ir::ValueId value);
  /// `form`, wrapped to an integer of type `element` and widened again.
  [[nodiscard]] Affine wrapped(const Affine& form, ir::Element element, bool isUnsigned);
  [[nodiscard]] Affine widened(ir::ValueId value, bool isUnsigned);
  /// `name` is that of a binary op of `arith`, without the dialect.
  [[nodiscard]] Affine binary(const std::string& name, const Affine& a, const Affine& b);

 private:
  [[nodiscard]] Affine overIndices(Affine form);
  [[nodiscard]] ir::ValueId combine(const std::string& name, ir::ValueId a, ir::ValueId b);
  [[nodiscard]] ir::ValueId convert(ir::ValueId value, ir::Element element, bool isUnsigned);
  [[nodiscard]] ir::ValueId retype(ir::ValueId pointer, ir::Element element);

  const Analysis& analysis_;
  ir::Builder& builder_;
};

}  // namespace lanesmith::lift

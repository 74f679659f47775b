// C++ arithmetic on float scalars. Constants are folded, so that a `double` literal leaves no trace.
#pragma once

#include "front/cce/integers.h"

namespace lanesmith::front::cce {

class Floats {
 public:
  Floats(Code& code, Integers& integers) : code_(code), integers_(integers) {}

  ValueId convert(ValueId value, ir::Element to);
  ValueId fromInteger(const Affine& value, ir::Element from, ir::Element to);
  Affine toInteger(ValueId value, ir::Element to);
  ValueId negate(ValueId value);
  ValueId binary(Operator op, ValueId left, ValueId right);
  Affine compare(Operator op, ValueId left, ValueId right);

  ValueId fromBits(const Affine& bits, ir::Element to);
  Affine toBits(ValueId value);

 private:
  [[nodiscard]] ir::Element typeOf(ValueId value) const { return code_.typeOf(value).element; }
  /// Nothing for a NaN, whose bits a `double` would not keep.
  [[nodiscard]] std::optional<double> known(ValueId value) const;
  ValueId constant(ir::Element type, double value);

  Code& code_;
  Integers& integers_;
};

}  // namespace lanesmith::front::cce

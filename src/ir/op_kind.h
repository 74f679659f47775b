// The kinds of op that some code treats alike. What a spec shows by itself is in `analysis::OpClass`.
#pragma once

#include <cstdint>
#include <set>
#include <string_view>

namespace lanesmith::ir {

enum class OpKind : uint8_t {
  Bitcast,     ///< It keeps the bits, and gives them another type.
  ScalarCast,  ///< Between integers, or pointers.
  Signed,      ///< It reads its integers with a sign.
  Minimum,
  Maximum,
  Division,   ///< Or a remainder.
  FromFloat,  ///< A conversion of floats.
  ToFloat,    ///< A conversion to floats.
  Widening,
  Narrowing,
  PatternMask,
  TailMask,      ///< From a count.
  PositionMask,  ///< From a register's position and a total.
  MaskLogic,
  MaskLayout,  ///< It gives the same logical mask.
  Comparison,  ///< Of the lanes of registers.
  Shift,
  Packing,     ///< Or unpacking, within one register.
  Interleave,  ///< Or the inverse.
  Iota,
  Histogram,
  Scatter,
  Sum,  ///< This and the next two reduce a logical vector.
  Greatest,
  Least,
  Read,  ///< Of upstream's vector dialect.
  Write,
  BlockQuery,
};

/// By their full names. An op may have several kinds.
[[nodiscard]] const std::set<std::string_view>& opsOf(OpKind kind);

[[nodiscard]] inline bool isA(std::string_view name, OpKind kind) { return opsOf(kind).contains(name); }

}  // namespace lanesmith::ir

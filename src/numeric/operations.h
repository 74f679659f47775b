// Conversions and arithmetic on one number, as functions that a pool applies. Each function is made once and
// lives as long as the process, so equal operations are the same object. Finding one takes a lock: look it up
// once for an instruction, not once for each lane.
//
// Signless integers count as signed. A packed pair counts as its one number: 4 bits of fp4, 16 of bf16x2.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "ir/type.h"
#include "term/function.h"

namespace lanesmith::numeric {

enum class Rounding : uint8_t {
  NearestEven,  ///< R
  NearestAway,  ///< A
  Floor,        ///< F
  Ceiling,      ///< C
  Zero,         ///< Z
  Odd,          ///< O
  Hybrid,       ///< H. Known only for hif8, and there only near 1: elsewhere its direction is an open fact.
};

/// From VPTO's letter.
[[nodiscard]] std::optional<Rounding> parseRounding(std::string_view letter);
[[nodiscard]] std::string_view spelling(Rounding rounding);

enum class Overflow : uint8_t {
  NoSaturate,        ///< A float overflows to infinity, and an integer keeps its low bits.
  Saturate,          ///< Clamps, infinities too. NaN gives 0.
  SaturateKeepsNan,  ///< The same, but NaN stays NaN where the result can hold one.
  Open,              ///< For arithmetic: one of the first two, the same one throughout a proof.
};

/// Between any two types. A mode that cannot matter to the pair is ignored. As in `vcvt`, nothing saturates
/// to f32 or f64, fp4 always does, and so does an integer that widens (s16 to u32).
[[nodiscard]] const term::Function& conversion(ir::Element from, ir::Element to,
                                               Rounding rounding = Rounding::NearestEven,
                                               Overflow overflow = Overflow::NoSaturate);

/// To a whole number of the same float type, as `vtrc` does.
[[nodiscard]] const term::Function& roundToIntegral(ir::Element element, Rounding rounding);

enum class Operation : uint8_t {
  // Floats round to nearest even, with gradual underflow.
  Add,
  Subtract,
  Multiply,
  MultiplyAdd,  ///< a * b + c, rounded once.
  Minimum,      ///< NaN wins, and -0 lies below +0.
  Maximum,
  Negate,
  Absolute,
  Relu,  ///< The maximum with +0, but with a NaN of its own.
  // One bit. NaN makes each false.
  Equal,
  Less,
  LessEqual,
  // Floats only, and uninterpreted in proofs. Subnormal operands and results are flushed to zero.
  Divide,
  Exp,
  ExpDifference,  ///< exp(a - b).
  Log,
  Sqrt,
};
inline constexpr auto kOperationNames =
    std::to_array<std::string_view>({"add", "sub", "mul", "fma", "min", "max", "neg", "abs", "relu", "eq",
                                     "lt", "le", "div", "exp", "expdif", "ln", "sqrt"});

/// For floats and integers; operands and result have type `element`. `overflow` matters to every float
/// result, and to each integer result that can wrap. A wrapping integer sum or product is better
/// built with `term`'s operators, which simplify. Throws `Error` if the type lacks the operation.
[[nodiscard]] const term::Function& arithmetic(Operation operation, ir::Element element,
                                               Overflow overflow = Overflow::NoSaturate);

/// How many operands `arithmetic(operation, ...)` takes.
[[nodiscard]] int arity(Operation operation);

}  // namespace lanesmith::numeric

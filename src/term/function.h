#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "term/term.h"

namespace lanesmith::term {

class Pool;

/// A named operation, such as one conversion. A symbolic application stays one node, so that a proof can
/// treat it as uninterpreted first and open its circuit only if it must. It has to outlive the pools that
/// apply it.
struct Function {
  enum class Meaning : uint8_t {
    Exact,        ///< `define` is the circuit. It takes constants and symbolic terms alike.
    Approximate,  ///< Uninterpreted in proofs. `define` takes constants, and is close enough to refute with.
    Open,  ///< Uninterpreted in proofs and in refutations. `define` takes constants, and is what `run` uses.
    NanBits,  ///< As Open, for the sign and payload of a NaN result.
  };

  std::string name;  ///< Identifies it: equal names are equal functions. Such as `cvt.f32.f16.R.SAT`.
  int width = 0;     ///< Of the result.
  Meaning meaning = Meaning::Exact;
  std::function<Term(Pool&, std::span<const Term>)> define;
  /// For Open: the fact that a verdict names when it depends on this function.
  std::string fact;

  /// How the operands of an Exact binary function may be rearranged.
  enum class Order : uint8_t {
    Fixed,
    Free,           ///< Commutative and associative: integer minimum and maximum.
    FreeButForNan,  ///< The same, but for NaN bits: float minimum and maximum.
    Commutes,       ///< Commutative but for NaN bits: float product.
    Sum,            ///< Commutative but for NaN bits, and associative but for rounding: float sum.
  };
  Order order = Order::Fixed;
  /// For Free, FreeButForNan and Sum: the operand that changes nothing. For Sum that is -0.
  std::optional<uint64_t> identity;
  /// For Sum: whether adding these two constants rounds nothing away.
  std::function<bool(Term, Term)> isExact;
};

}  // namespace lanesmith::term

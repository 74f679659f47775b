// What the operators of the spec language do to items. A misuse is an `Error` with no location.
#pragma once

#include "isa/language/item.h"

namespace lanesmith::isa {

/// Evaluates both operands, even of `&&` and `||`.
[[nodiscard]] Item combine(Assembler& assembler, Operator op, const Item& a, const Item& b);
/// On bits. One of the operands may be an integer.
[[nodiscard]] Bits combineBits(Assembler& assembler, term::Kind kind, const Item& a, const Item& b);
/// `condition ? a : b`, for two items of one shape.
[[nodiscard]] Item merge(Assembler& assembler, const Bits& condition, const Item& a, const Item& b);

/// `of[index]`.
[[nodiscard]] Item subscript(Assembler& assembler, const Item& of, const Item& index);
/// `of[begin..end]`.
[[nodiscard]] Item slice(Assembler& assembler, const Item& of, int64_t begin, int64_t end);
/// `index`, if it is below `size`.
[[nodiscard]] size_t checkedIndex(int64_t index, size_t size);

/// `value` with the size and lanes of `shape`: from a vector, a list of bits, or one value for every lane.
[[nodiscard]] Vector reshape(Assembler& assembler, const Item& value, const Vector& shape);

}  // namespace lanesmith::isa

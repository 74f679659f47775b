// Single values of an element type, held as their bits.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/type.h"
#include "term/term.h"

namespace lanesmith::numeric {

/// The width of one number: `ir::bits`, but half that for a packed pair.
[[nodiscard]] int numberBits(ir::Element element);

/// `value` in `width` bits: cut short, or extended by the signedness of `element`.
[[nodiscard]] inline term::Term resize(ir::Element element, term::Term value, int width = 64) {
  return isSigned(element) ? sext(value, width) : zext(value, width);
}

/// One bit. False for types that have no NaN; for a packed pair, whether either half is one.
[[nodiscard]] term::Term isNan(ir::Element element, term::Term value);

/// The least and the greatest value, which are the infinities where the type has them.
[[nodiscard]] uint64_t lowest(ir::Element element);
[[nodiscard]] uint64_t highest(ir::Element element);

/// Of one number. Exact but for integers beyond 2^53.
[[nodiscard]] double toDouble(ir::Element element, uint64_t bits);
/// One number, rounded to nearest even. Floats overflow to infinity, and integers clamp.
[[nodiscard]] uint64_t fromDouble(ir::Element element, double value);

/// The shortest text that `parseValue` reads back: `-3`, `0.1`, `-inf`, `nan:0x7fc00001`. A packed pair is
/// `low,high`.
[[nodiscard]] std::string formatValue(ir::Element element, uint64_t bits);

/// Reads what `formatValue` writes, `nan`, `true`, `false`, and `0x...` as raw bits. A signless integer takes
/// both the signed and the unsigned range. Nothing, if the text is malformed or out of range.
[[nodiscard]] std::optional<uint64_t> parseValue(ir::Element element, std::string_view text);

/// Values on which programs tend to differ: small numbers first, then zeros, ties and near-ties of the
/// narrower formats, extremes, subnormals, infinities and NaNs. No value is repeated.
[[nodiscard]] std::vector<uint64_t> interestingValues(ir::Element element);

}  // namespace lanesmith::numeric

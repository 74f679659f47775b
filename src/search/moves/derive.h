// Turns specs into moves. Nothing here knows what any instruction does: each map is read off a `Probe`.
#pragma once

#include <optional>
#include <vector>

#include "isa/isa.h"
#include "search/moves/move.h"

namespace lanesmith::search {

/// The `usage` of these moves is left at zero.
namespace derive {

/// A register-to-register move on bytes, if `form` only copies bytes.
[[nodiscard]] std::optional<Move> shuffle(const isa::Isa& isa, const isa::Form& form,
                                          std::optional<int> immediate);
/// The same move on lanes of `laneBytes`, if it keeps them whole.
[[nodiscard]] std::optional<Move> coarsen(Move bytes, int laneBytes);

/// A load or a store of whole elements of `laneBytes`, if `form` is one.
[[nodiscard]] std::optional<Move> access(const isa::Isa& isa, const isa::Form& form, int laneBytes,
                                         std::optional<int> blockStride);
/// `store` under a mask of another granularity, if that mask can enable all of it.
[[nodiscard]] std::optional<Move> withMask(const isa::Isa& isa, Move store, const isa::Form& form);

/// A lanewise op, if each result lane depends on one lane of its operands. Its lanes are those of the types
/// of `asked`; a further operand of `form` is an all-true mask.
[[nodiscard]] std::optional<Move> lanewise(const isa::Isa& isa, const isa::Form& form,
                                           const isa::Form& asked);
/// The move that costs nothing, if the conversion `move` only truncates or zero-extends.
[[nodiscard]] std::optional<Move> retyping(const isa::Isa& isa, const Move& move);

/// Whether `form` gives each operand's bytes wherever the other's are zero.
[[nodiscard]] bool merges(const isa::Isa& isa, const isa::Form& form);
/// Whether `form` gives its first operand's lanes where its mask is set, and its second's elsewhere.
[[nodiscard]] bool blends(const isa::Isa& isa, const isa::Form& form);
/// Whether `form` gives the lanes of its first operand that its second names.
[[nodiscard]] bool gathers(const isa::Isa& isa, const isa::Form& form);

}  // namespace derive
}  // namespace lanesmith::search

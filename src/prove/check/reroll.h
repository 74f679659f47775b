// Compares two memories whose loops write the same bytes in different iterations, as a software pipeline or
// an unaligned stream does.
#pragma once

#include <map>
#include <optional>

#include "exec/memory.h"

namespace lanesmith::prove {

/// Says that where `written` holds, a byte ends as `value`, in each iteration that its frame names.
struct Write {
  term::Term written;
  term::Term value;
};
/// Each is true of a buffer, and together they cover every byte that was written since its base was set.
using Writes = std::map<exec::Position, Write>;

/// The writes of both memories to `buffer`, restated so that they are at the same places under the same
/// conditions. Nothing, if no such way is found.
[[nodiscard]] std::optional<std::array<Writes, 2>> reroll(exec::Symbols& symbols,
                                                          const exec::Memory::NormalForm& normalForm,
                                                          isa::BufferId buffer, const exec::Memory& source,
                                                          const exec::Memory& target);

}  // namespace lanesmith::prove

// What the integer members of a class hold.
#pragma once

#include <optional>

#include <clang/Sema/Sema.h>

#include "front/cce/clang/slicer.h"

namespace lanesmith::front::cce {

/// The value of a member of the slice's class that no code changes. Tiling data is set by the host.
[[nodiscard]] std::optional<int64_t> fixedValue(const clang::FieldDecl& member, const Slice& slice);

/// The positive constant that the methods of its class assign to `member`, as `Init` does with the length of
/// a register. None if they assign anything else. This is a guess: other code may change the member too.
[[nodiscard]] std::optional<int64_t> likelyValue(clang::Sema& sema, const clang::FieldDecl& member);

}  // namespace lanesmith::front::cce

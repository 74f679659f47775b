// Where the source leaves a value undefined, the target may hold anything.
#pragma once

#include "term/term.h"

namespace lanesmith::prove {

/// Whether both are the same bits of one operation, on operands of the same widths.
[[nodiscard]] bool haveSameOperation(term::Term a, term::Term b);

/// `expected`, with each use of an undefined value replaced by what `actual` has in its place. So the result
/// is one of the values that the source may have.
[[nodiscard]] term::Term chooseUndefined(term::Term expected, term::Term actual);

}  // namespace lanesmith::prove

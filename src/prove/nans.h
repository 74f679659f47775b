// The options about NaNs, as functions on one element.
#pragma once

#include "ir/type.h"
#include "term/pool.h"

namespace lanesmith::prove {

[[nodiscard]] bool hasNans(ir::Element element);

/// `value`, or zero if it is a NaN. Over all values, that is every value but the NaNs.
[[nodiscard]] term::Term withoutNan(term::Pool& pool, ir::Element element, term::Term value);

/// `value`, or one fixed NaN if it is any.
[[nodiscard]] term::Term withOneNan(term::Pool& pool, ir::Element element, term::Term value);

/// Whether `function` is behind one of those two.
[[nodiscard]] bool filtersNans(const term::Function& function);

}  // namespace lanesmith::prove

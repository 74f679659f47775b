// The options about NaNs, as functions on one element.
#pragma once

#include <optional>

#include "ir/type.h"
#include "term/pool.h"

namespace lanesmith::prove {

[[nodiscard]] bool hasNans(ir::Element element);

/// `value`, or zero if it is a NaN. Over all values, that is every value but the NaNs.
[[nodiscard]] term::Term withoutNan(term::Pool& pool, ir::Element element, term::Term value);

/// `value`, or one fixed NaN if it is any.
[[nodiscard]] term::Term withOneNan(term::Pool& pool, ir::Element element, term::Term value);

struct NanFilter {
  ir::Element element;
  bool removes = false;  ///< It is behind `withoutNan`, and not `withOneNan`.
};

/// Which of those two `function` is behind, if either.
[[nodiscard]] std::optional<NanFilter> nanFilterOf(const term::Function& function);
[[nodiscard]] inline bool filtersNans(const term::Function& function) {
  return nanFilterOf(function).has_value();
}

}  // namespace lanesmith::prove

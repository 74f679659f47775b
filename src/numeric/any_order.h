// A float sum that may be added up in any order.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ir/type.h"
#include "term/pool.h"

namespace lanesmith::numeric {

/// The special register that is 1 while such sums are left open, which only the source of a proof does.
/// Elsewhere they take their usual order.
inline constexpr std::string_view kAnyOrder = "any_order";

/// The sum of `terms` in some order, of which `usual` is one. It is `usual` itself if no order could round,
/// and otherwise an open function of `usual` and then the terms.
[[nodiscard]] term::Term anyOrderSum(term::Pool& pool, ir::Element element, term::Term usual,
                                     std::span<const term::Term> terms);

/// The type that `function` adds, if it is that open function.
[[nodiscard]] std::optional<ir::Element> anyOrderSumOf(const term::Function& function);

}  // namespace lanesmith::numeric

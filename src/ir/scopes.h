#pragma once

#include <vector>

#include "ir/views.h"

namespace lanesmith::ir {

/// The outermost vector scopes, in order.
template <typename RegionType>
[[nodiscard]] auto scopesOf(RegionType& region) -> std::vector<decltype(region.ops.data())> {
  std::vector<decltype(region.ops.data())> scopes;
  for (auto& op : region.ops) {
    if (isVectorScope(op)) {
      scopes.push_back(&op);
      continue;
    }
    for (auto& nested : op.regions) {
      const auto inner = scopesOf(nested);
      scopes.insert(scopes.end(), inner.begin(), inner.end());
    }
  }
  return scopes;
}

}  // namespace lanesmith::ir

#pragma once

#include <vector>

#include "isa/isa.h"

namespace lanesmith::lift {

/// The outermost vector scopes, in order.
template <typename RegionType>
[[nodiscard]] auto scopesOf(RegionType& region) -> std::vector<decltype(region.ops.data())> {
  std::vector<decltype(region.ops.data())> scopes;
  for (auto& op : region.ops) {
    if (op.name == "pto.vecscope") {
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

/// Puts a scope around each stretch of vector code that has none, as PTOAS would before it emits code.
[[nodiscard]] ir::Function encloseVectorCode(const isa::Isa& isa, ir::Function function);

}  // namespace lanesmith::lift

// Classical clean-ups of vector scopes. They know ops only by the traits of their specs.
#pragma once

#include "isa/isa.h"
#include "search/lanes.h"

namespace lanesmith::lift {

/// The most registers of each file that are live at once.
[[nodiscard]] search::RegisterCount pressureOf(const ir::Function& function, const ir::Op& scope);

enum class Hoist : uint8_t { PureOps, LoadsToo };

/// Removes dead code from `scope`, a `pto.vecscope` of `function`, hoists invariants out of its loops and
/// merges equal ops. Vectors and masks move only as far as they still fit the register files.
void tidy(const isa::Isa& isa, ir::Function& function, ir::Op& scope, Hoist hoist);

}  // namespace lanesmith::lift

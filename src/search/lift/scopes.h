#pragma once

#include "ir/scopes.h"
#include "isa/isa.h"

namespace lanesmith::lift {

/// Puts a scope around each stretch of vector code that has none, as PTOAS would before it emits code.
[[nodiscard]] ir::Function encloseVectorCode(const isa::Isa& isa, ir::Function function);

}  // namespace lanesmith::lift

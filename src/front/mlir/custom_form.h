#pragma once

#include "front/mlir/statement.h"

namespace lanesmith::front::mlir {

/// Reads what follows the name of `statement` by the first of its syntax's forms that fits. If none does, the
/// error is that of the form that got farthest.
void parseCustomForm(Cursor& cursor, Statement& statement);

}  // namespace lanesmith::front::mlir

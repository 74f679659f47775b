// Finds the vector functions of a parsed source, and offers each under the template arguments that suit it.
#pragma once

#include <clang/Sema/Sema.h>

#include "front/cce/clang/damage.h"

namespace lanesmith::front::cce {

void extractSites(clang::Sema& sema, Locator& locator, Damage& damage, const Extraction& request);

}  // namespace lanesmith::front::cce

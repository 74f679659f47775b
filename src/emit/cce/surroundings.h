// The author's variables, where a vector scope starts.
#pragma once

#include <map>

#include "emit/cce/variables.h"
#include "front/cce/extracted.h"

namespace lanesmith::emit::cce {

/// The author's constants, by their types and bits. Two with one value leave an empty name.
using Constants = std::map<std::pair<ir::Element, int64_t>, std::string>;

/// Tells `variables` what `source` holds. `avoided` has the words of the function around the scope.
[[nodiscard]] Constants adopt(const isa::Isa& isa, const front::cce::Extracted& source, const Style& style,
                              const Words& avoided, Variables& variables);

}  // namespace lanesmith::emit::cce

#pragma once

#include "isa/isa.h"

namespace lanesmith::isa {

/// A few of the forms of `op`, over a spread of element types: enough that each block of its spec meets each
/// type and each attribute value that it can.
[[nodiscard]] std::vector<Form> sampleForms(const Isa& isa, std::string_view op);

}  // namespace lanesmith::isa

// The special registers that a kernel leaves to its caller.
#pragma once

#include <string>

#include "isa/isa.h"

namespace lanesmith::isa {

struct SpecialRegister {
  std::string meaning;
  /// No caller may count on a kernel to leave it alone.
  bool isScratch = false;
};

/// What the specs declare of the register `name`. One that they do not declare is no scratch.
[[nodiscard]] SpecialRegister specialRegister(const Isa& isa, std::string_view name);

}  // namespace lanesmith::isa

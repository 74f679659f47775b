#include "isa/state.h"

#include <fmt/format.h>

#include "isa/specs.h"

namespace lanesmith::isa {

SpecialRegister specialRegister(const Isa& isa, std::string_view name) {
  for (const StateSpec& declared : isa.specs().library.declarations().state) {
    if (declared.name == name) return {std::string(declared.meaning), declared.isScratch};
  }
  return {fmt::format("the special register '{}'", name)};
}

}  // namespace lanesmith::isa

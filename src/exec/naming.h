// How messages name arguments and the bytes in them.
#pragma once

#include <string>

#include "ir/program.h"
#include "isa/machine.h"

namespace lanesmith::exec {

/// The argument's name, `arg3` if it has none, or `ub` for the Unified Buffer.
[[nodiscard]] std::string nameOf(const ir::Function& function, isa::BufferId argument);

/// The type of a value's elements; bytes for a mask, and for the Unified Buffer.
[[nodiscard]] inline ir::Element elementOf(const ir::Type& type) {
  return isMask(type) ? ir::Element::U8 : type.element;
}
[[nodiscard]] ir::Element elementOf(const ir::Function& function, isa::BufferId argument);

/// The element that holds a byte: `out[12]`, or `ub[0x8000]`.
[[nodiscard]] std::string nameOf(const ir::Function& function, isa::BufferId argument, int64_t offset);

}  // namespace lanesmith::exec

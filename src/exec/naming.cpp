#include "exec/naming.h"

#include <fmt/format.h>

#include "support/arithmetic.h"

namespace lanesmith::exec {

std::string nameOf(const ir::Function& function, isa::BufferId argument) {
  if (argument == isa::kUnifiedBuffer) return "ub";
  const std::string& name = function.values[function.body.arguments.at(argument)].name;
  const bool isNumber = name.find_first_not_of("0123456789") == std::string::npos;
  return isNumber ? fmt::format("arg{}", argument) : name;
}

ir::Element elementOf(const ir::Function& function, isa::BufferId argument) {
  return argument == isa::kUnifiedBuffer ? ir::Element::U8 : elementOf(function.argumentType(argument));
}

std::string nameOf(const ir::Function& function, isa::BufferId argument, int64_t offset) {
  if (argument == isa::kUnifiedBuffer) return fmt::format("ub[{:#x}]", offset);
  if (isScalar(function.argumentType(argument))) return nameOf(function, argument);
  const int64_t element = floorDiv(offset, bytes(elementOf(function, argument)));
  return fmt::format("{}[{}]", nameOf(function, argument), element);
}

}  // namespace lanesmith::exec

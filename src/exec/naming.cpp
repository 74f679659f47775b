#include "exec/naming.h"

#include <fmt/format.h>

#include "term/bounded.h"

namespace lanesmith::exec {

std::string nameOf(const ir::Function& function, isa::BufferId argument) {
  if (argument == isa::kUnifiedBuffer) return "ub";
  const std::string& name = function.values[function.body.arguments.at(argument)].name;
  const bool isNumber = name.find_first_not_of("0123456789") == std::string::npos;
  return isNumber ? fmt::format("arg{}", argument) : name;
}

ir::Element elementOf(const ir::Function& function, isa::BufferId argument) {
  if (argument == isa::kUnifiedBuffer) return ir::Element::U8;
  const ir::Type& type = function.typeOf(function.body.arguments.at(argument));
  return type.is(ir::Type::Kind::Mask) || type.is(ir::Type::Kind::LogicalMask) ? ir::Element::U8
                                                                               : type.element;
}

std::string nameOf(const ir::Function& function, isa::BufferId argument, int64_t offset) {
  if (argument == isa::kUnifiedBuffer) return fmt::format("ub[{:#x}]", offset);
  if (function.typeOf(function.body.arguments.at(argument)).is(ir::Type::Kind::Scalar))
    return nameOf(function, argument);
  const auto element = static_cast<int64_t>(term::floorDivide(offset, bytes(elementOf(function, argument))));
  return fmt::format("{}[{}]", nameOf(function, argument), element);
}

}  // namespace lanesmith::exec

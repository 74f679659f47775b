// The built-in header: what the vendor's compiler and libraries would declare.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ir/type.h"

namespace lanesmith::front::cce {

/// The names of an element type in CCE.
struct TypeNames {
  ir::Element element;
  std::string_view scalar;
  std::string_view vector;
};

[[nodiscard]] std::span<const TypeNames> typeNames();

[[nodiscard]] const std::string& builtInHeader();

/// The macro that makes the header declare the library name `name`, or nothing if it has no such name.
[[nodiscard]] std::string macroThatDeclares(std::string_view name);

}  // namespace lanesmith::front::cce

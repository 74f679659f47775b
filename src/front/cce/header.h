// The built-in header: what the vendor's compiler and libraries would declare.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/type.h"
#include "support/files.h"

namespace lanesmith::front::cce {

/// The names of an element type in CCE.
struct TypeNames {
  ir::Element element;
  std::string_view scalar;
  std::string_view vector;
};

[[nodiscard]] std::span<const TypeNames> typeNames();

/// Searched after every other folder, for the vendor's headers.
inline constexpr const char* kVendorFolder = "/<built-in>/vendor";

/// The header at `kHeaderPath`, and then those of `kVendorFolder`.
[[nodiscard]] const std::vector<NamedText>& builtInHeaders();

/// The macro that makes the header declare the library name `name`, or nothing if it has no such name.
[[nodiscard]] std::string macroThatDeclares(std::string_view name);

}  // namespace lanesmith::front::cce

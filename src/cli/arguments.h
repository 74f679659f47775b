// The values that the command line gives to a kernel's arguments.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/program.h"
#include "prove/options.h"

namespace lanesmith::cli {

struct Assignment {
  std::string name;
  std::string value;
};
/// Splits the `NAME=VALUE` that followed `option`. Throws `Error`.
[[nodiscard]] Assignment splitAssignment(std::string_view option, const std::string& text);

/// The position of the argument that `name` gives by name or by position.
[[nodiscard]] std::optional<int> lookUpArgument(const ir::Function& function, std::string_view name);

/// What `--arg NAME=text` says about an argument of this type. Throws `Error`.
[[nodiscard]] prove::Constraint parseConstraint(const ir::Type& type, const Assignment& given);

}  // namespace lanesmith::cli

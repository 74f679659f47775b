// The functions of a file. Their bodies are only delimited, so one that nobody asks for, such as the cube
// half of a mixed kernel, cannot stop another from being read.
#pragma once

#include <string_view>
#include <vector>

#include "front/mlir/statement.h"

namespace lanesmith::front::mlir {

struct Definition {
  std::string_view text;  ///< All of it.
  std::string_view name;
  std::vector<Typed> arguments;  ///< None for the generic form, whose body names them.
  std::vector<std::string_view> resultTypes;
  std::vector<Entry> attributes;
  std::string_view body;
  bool isPrivate = false;
  size_t module = 0;              ///< The same for the functions of one module, and for no others.
  std::string_view architecture;  ///< `pto.target_arch` of the nearest module that has one.
  std::string_view kernelKind;    ///< `pto.kernel_kind`, likewise.

  [[nodiscard]] bool has(std::string_view attribute) const { return find(attributes, attribute) != nullptr; }
};

/// The functions that have a body, in order. Defines the source's aliases on the way.
[[nodiscard]] std::vector<Definition> outline(Source& source);

}  // namespace lanesmith::front::mlir

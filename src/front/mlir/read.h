#pragma once

#include <string>
#include <vector>

#include "front/mlir/symbols.h"
#include "front/wanted.h"
#include "ir/program.h"
#include "support/files.h"

namespace lanesmith::front::mlir {

[[nodiscard]] ir::Function readDefinition(const Source& source, const Symbols& symbols,
                                          const Definition& function);

/// The function of `file` that `name` gives. With no name, its one kernel or all of them. `text` is the
/// file's `kernelText`.
[[nodiscard]] std::vector<ir::Function> read(const NamedText& file, std::string text, std::string_view name,
                                             Wanted wanted);

}  // namespace lanesmith::front::mlir

#pragma once

#include "front/definitions.h"

namespace lanesmith::front::mlir {

/// As `front::listFunctions` and `front::listDumps`. `text` is the file's `kernelText`.
[[nodiscard]] std::vector<FunctionText> listFunctions(const NamedText& file, std::string text);
[[nodiscard]] std::vector<FunctionText> listDumps(const NamedText& file, std::string text);

}  // namespace lanesmith::front::mlir

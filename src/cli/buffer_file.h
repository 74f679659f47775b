// Files that give a buffer its bytes.
#pragma once

#include <string>
#include <vector>

#include "ir/type.h"

namespace lanesmith::cli {

/// The bytes of a raw file, or of a .npy array of `element`s, for the buffer that messages call `buffer`.
/// Throws `Error` for an array of another type, and for a file whose bytes are plainly not its numbers.
[[nodiscard]] std::vector<uint8_t> readBuffer(const std::string& path, ir::Element element,
                                              const std::string& buffer);

}  // namespace lanesmith::cli

// NumPy's .npy format, for arrays of plain numbers.
#pragma once

#include <string>
#include <vector>

#include "ir/type.h"
#include "support/files.h"

namespace lanesmith::cli {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyArray {
  char kind = 'u';  ///< NumPy's letter: `b`, `i`, `u`, `f`, or `V` for types that NumPy itself lacks.
  int itemBytes = 1;
  std::vector<int64_t> shape;
  std::vector<uint8_t> bytes;  ///< Little-endian, in row-major order.

  /// A flat array of `bytes`, padded to whole elements. A type that NumPy lacks is held as unsigned bits.
  [[nodiscard]] static NpyArray of(ir::Element element, std::vector<uint8_t> bytes);

  /// Whether the items are `element`s or their bits. `uint8` passes for anything, and anything fills a buffer
  /// of bytes.
  [[nodiscard]] bool holds(ir::Element element) const;
  /// As NumPy or ml_dtypes prints it: `float32`.
  [[nodiscard]] std::string typeName() const;
};

[[nodiscard]] bool isNpy(const NamedText& file);

/// Takes versions 1 to 3, either byte order, and either index order. Throws `Error`.
[[nodiscard]] NpyArray parseNpy(const NamedText& file);

[[nodiscard]] std::string printNpy(const NpyArray& array);

}  // namespace lanesmith::cli

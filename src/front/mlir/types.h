// The meaning of written types.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "front/mlir/source.h"
#include "ir/type.h"

namespace lanesmith::front::mlir {

/// A size, stride or offset that is known only at run time: `?`.
using Extent = std::optional<int64_t>;

/// A `vector`, `tensor` or `memref`.
struct Shaped {
  std::string_view kind;
  std::vector<Extent> sizes;
  ir::Element element = ir::Element::I8;
  std::vector<Extent> strides;  ///< In elements. Row-major, unless the type says otherwise.
  Extent offset = 0;
  bool hasLayout = false;
  std::optional<ir::Space> space;

  /// Whether consecutive elements lie side by side.
  [[nodiscard]] bool isContiguous() const;
};

/// Nothing if `text` is a type of another kind.
[[nodiscard]] std::optional<Shaped> parseShaped(const Source& source, std::string_view text);

/// A scalar, or a type of VPTO or VMI. A memref is a pointer to its first element.
[[nodiscard]] ir::Type parseType(const Source& source, std::string_view text);

}  // namespace lanesmith::front::mlir

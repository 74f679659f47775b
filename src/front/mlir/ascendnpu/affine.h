#pragma once

#include "front/mlir/ascendnpu/lowering.h"

namespace lanesmith::front::mlir::ascendnpu {

/// `affine.apply`, `affine.min` and `affine.max`.
[[nodiscard]] Values lowerAffine(Lowering& op);

/// The dimensions and results of an `affine_map<...>`, as written.
struct MapResults {
  std::vector<std::string_view> dimensions;
  std::vector<std::string_view> results;
};
/// For a map whose results are each one name or number.
[[nodiscard]] MapResults parsePermutation(const Source& source, std::string_view map);

}  // namespace lanesmith::front::mlir::ascendnpu

#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "front/mlir/source.h"

namespace lanesmith::front::mlir {

/// The value names that one block defines, and through `outer` those that it can see.
class Scope {
 public:
  Scope(const Source& source, const Scope* outer) : source_(source), outer_(outer) {}

  /// `name` has its `%`. Throws `Error` if it is already in use.
  void define(std::string_view name, std::vector<ir::ValueId> values);
  /// For `%name` or `%name#index`. Throws `Error`.
  [[nodiscard]] ir::ValueId lookUp(std::string_view use) const;

 private:
  [[nodiscard]] const std::vector<ir::ValueId>* find(std::string_view name) const;

  const Source& source_;
  const Scope* outer_;
  std::unordered_map<std::string_view, std::vector<ir::ValueId>> values_;
};

}  // namespace lanesmith::front::mlir

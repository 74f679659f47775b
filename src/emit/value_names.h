#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "ir/program.h"

namespace lanesmith::emit {

/// Gives each value of a function a name that is legal in MLIR and that no other has.
class ValueNames {
 public:
  explicit ValueNames(const ir::Function& function) : function_(function) {}

  /// Keeps new names clear of every `%name` in `text`.
  void avoid(std::string_view text);
  /// `value` is defined in text that stays, under the name it was read with.
  void keep(ir::ValueId value);

  /// With its `%`. A value with no name of its own is named after `hint`.
  const std::string& of(ir::ValueId value, std::string_view hint = "v");
  /// What stands before the `=` of the op with these `results`.
  [[nodiscard]] std::string definition(std::span<const ir::ValueId> results, std::string_view hint);

 private:
  const ir::Function& function_;
  std::unordered_map<ir::ValueId, std::string> names_;
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, int> lastSuffix_;
};

/// `@name`, in quotes if it needs them.
[[nodiscard]] std::string symbol(std::string_view name);

}  // namespace lanesmith::emit

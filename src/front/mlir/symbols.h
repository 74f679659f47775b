// Which function a name means: in a call, in `--function`, or when none is given.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "front/mlir/outline.h"

namespace lanesmith::front::mlir {

class Symbols {
 public:
  /// Throws `Error` if the file holds no function.
  explicit Symbols(Source& source);

  [[nodiscard]] const std::vector<Definition>& definitions() const { return definitions_; }
  /// The functions that are not the cube unit's, each as a log last shows it. Where AscendNPU IR has outlined
  /// vector functions, those.
  [[nodiscard]] std::vector<const Definition*> vectorCode() const;
  /// Those of them that no other calls.
  [[nodiscard]] std::vector<const Definition*> kernels() const;
  /// The function that `wanted` names, as `NAME`, or as `NAME#2` for the second of that name. With no name,
  /// the one kernel that stands out. A file's only function answers to any name, unless that `mustExist`.
  /// Throws `Error`.
  [[nodiscard]] const Definition& choose(std::string_view wanted, bool mustExist = false) const;
  /// The functions of the same name that come before `function`, in order.
  [[nodiscard]] std::vector<const Definition*> earlierNamesakes(const Definition& function) const;
  /// Null if no function of that name has a body.
  [[nodiscard]] const Definition* callee(const Definition& caller, std::string_view name) const;

 private:
  /// Whether a later dump shows the same function.
  [[nodiscard]] bool superseded(const Definition& function) const;
  [[nodiscard]] const Definition& only(const std::vector<const Definition*>& candidates) const;
  [[nodiscard]] std::string listed(const std::vector<const Definition*>& functions) const;

  const Source& source_;
  std::vector<Definition> definitions_;
  std::map<std::string_view, std::vector<const Definition*>> named_;
  std::vector<const Definition*> current_;
};

}  // namespace lanesmith::front::mlir

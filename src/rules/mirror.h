// A function as the exported header's code sees it, and the way back.
#pragma once

#include <vector>

#include "ir/program.h"
#include "rules/header/function.h"

namespace lanesmith::rules {

class Mirror {
 public:
  /// `source` must outlive it.
  explicit Mirror(const ir::Function& source);

  [[nodiscard]] table::Function& function() { return function_; }
  /// The op of the source that has this `origin`.
  [[nodiscard]] const ir::Op& opAt(int origin) const { return *origins_.at(origin); }

  /// The source with the changes, marked so that `emit::spliceMlir` prints them.
  [[nodiscard]] ir::Function result() const;

 private:
  class Writer;
  void read(const ir::Region& region, table::Block& block);

  const ir::Function& source_;
  table::Function function_;
  std::vector<const ir::Op*> origins_;
  std::vector<table::Value> mirrored_;  ///< For each value of the source.
};

}  // namespace lanesmith::rules

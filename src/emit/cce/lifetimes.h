// When each value is needed for the last time, so that a later one can have its variable.
#pragma once

#include <unordered_map>
#include <vector>

#include "ir/program.h"

namespace lanesmith::emit::cce {

/// Times count the ops in the order in which they are written.
class Lifetimes {
 public:
  explicit Lifetimes(const ir::Function& function);

  [[nodiscard]] int timeOf(const ir::Op& op) const { return times_.at(&op); }
  /// A value that a loop reads, and that was made before the loop, lasts until the loop's end. A value lasts
  /// as long as its bitcasts do.
  [[nodiscard]] int endOf(ir::ValueId value) const { return ends_[originOf(value)]; }
  /// What `value` is a bitcast of; itself if it is none.
  [[nodiscard]] ir::ValueId originOf(ir::ValueId value) const { return origins_[value]; }

 private:
  struct Loop {
    int start = 0;
    std::vector<ir::ValueId> read;
  };

  void visit(const ir::Region& region);
  void define(const std::vector<ir::ValueId>& values);
  void use(ir::ValueId value);

  int clock_ = 0;
  std::vector<Loop> loops_;
  std::unordered_map<const ir::Op*, int> times_;
  std::vector<int> starts_;
  std::vector<int> ends_;
  std::vector<ir::ValueId> origins_;
};

}  // namespace lanesmith::emit::cce

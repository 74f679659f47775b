// Predicts the cycles of a nest, in the place of the scopes that it came from.
#pragma once

#include <mutex>
#include <unordered_map>

#include "cost/cost.h"
#include "opt/codegen.h"
#include "opt/schedule.h"

namespace lanesmith::opt {

struct Score {
  int64_t cycles = 0;
  int64_t lowerBound = 0;  ///< For any order of the same instructions.
  /// The cycles, weighted by the size of the code, so that near ties go to the smaller.
  int64_t rank = 0;
};

/// It refers to `isa` and `timing`. Safe to share between threads.
class Judge {
 public:
  Judge(const isa::Isa& isa, const cost::Timing& timing, cost::Options options, ir::Function function,
        const ScopeGroup& group, Scalars scalars, const SizeLimits& sizes);

  [[nodiscard]] const SizeLimits& sizes() const { return sizes_; }

  /// Of the scopes as they are.
  [[nodiscard]] const cost::Cost& original() const { return original_; }
  /// Under the default scenario. None if the machine lacks the registers or the hardware loops for it.
  [[nodiscard]] std::optional<Score> score(const LoopNest& nest) const;
  /// Under every scenario.
  [[nodiscard]] cost::Cost cost(const LoopNest& nest) const;
  [[nodiscard]] int latency(const OpInfo& info) const;

 private:
  [[nodiscard]] ir::Function with(const LoopNest& nest) const;
  [[nodiscard]] cost::Cost predict(ir::Function function, bool defaultOnly) const;

  const isa::Isa& isa_;
  const cost::Timing& timing_;
  cost::Options options_;
  ir::Function context_;  ///< The other scopes are empty.
  ScopeGroup group_;
  Scalars scalars_;
  SizeLimits sizes_;
  cost::Cost original_;
  std::vector<std::pair<ir::Type::Kind, int>> limits_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<uint64_t, std::optional<Score>> scores_;
  mutable std::unordered_map<const OpInfo*, int> latencies_;
};

}  // namespace lanesmith::opt

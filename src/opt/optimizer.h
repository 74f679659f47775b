// Searches faster loop nests for the vector scopes of a function. Nothing here is proved.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/evolution.h"
#include "cost/cost.h"
#include "opt/capability.h"
#include "opt/codegen.h"

namespace lanesmith::opt {

struct Options {
  cost::Options cost;
  analysis::ArgumentFacts arguments;
  /// The positions of the pointer arguments whose final contents count. With none given, all do.
  std::vector<int> compared;
  bool nansEqual = false;
  /// With `Narrow`, a scope that is not the user's own CCE is written again even if that gains nothing.
  Scalars scalars = Scalars::Index;
  /// In percent: the least gain that is worth a change, and the most that any scenario may lose.
  int margin = 2;
  SizeLimits sizes;
};

struct Candidate {
  /// Its new scopes are marked for `emit::spliceMlir`.
  ir::Function function;
  std::vector<Transformation> transformations;

  [[nodiscard]] Capabilities used() const;
};

/// It refers to `isa` and `timing`. The result is the same for any number of threads.
class Optimizer {
 public:
  /// `function` has no logical op. Throws `OutOfTime`.
  Optimizer(const isa::Isa& isa, const cost::Timing& timing, ir::Function function, Options options);
  ~Optimizer();

  /// None if no scope changes. At the deadline it gives the best so far. A second search reuses the
  /// predictions of the first.
  [[nodiscard]] std::optional<Candidate> search(Capabilities enabled);
  /// The predicted cycles that `Options::nansEqual` would save beyond the last search.
  [[nodiscard]] int64_t gainIfNansEqual() const;
  /// The scopes that have no nest.
  [[nodiscard]] const std::vector<analysis::Refusal>& refusals() const { return refusals_; }
  [[nodiscard]] bool ranOutOfTime() const { return late_; }

 private:
  class GroupSearch;
  void add(const isa::Isa& isa, const cost::Timing& timing, const ScopeGroup& group);

  ir::Function function_;
  Options options_;
  analysis::OpTable ops_;
  analysis::Evolution evolution_;
  std::vector<std::unique_ptr<GroupSearch>> groups_;
  std::vector<analysis::Refusal> refusals_;
  bool late_ = false;
};

/// Replaces in the vector scopes each integer that `arguments` fix by a constant.
[[nodiscard]] ir::Function specialize(const isa::Isa& isa, ir::Function function,
                                      const analysis::ArgumentFacts& arguments);

}  // namespace lanesmith::opt

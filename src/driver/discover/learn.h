// The job of `discover --from`: rewrites that make a user's own kernels faster.
#pragma once

#include <string>
#include <vector>

#include "cost/cost.h"
#include "rules/proof.h"

namespace lanesmith::driver {

struct Example {
  ir::Function function;  ///< In VPTO.
  cost::Options cost;
};

/// One piece, and the rules that replace it for every type.
struct Lesson {
  std::vector<std::string> rules;
  Location where;     ///< Of the first example of it.
  int kernels = 0;    ///< In which it fires.
  int64_t saved = 0;  ///< Predicted cycles over all examples, with no other rule.
};

struct Learnt {
  rules::Table table;
  std::vector<Lesson> lessons;  ///< The one that saves most first.
  size_t pieces = 0;            ///< The distinct ones that were tried.
  int64_t before = 0;           ///< Predicted cycles over all examples.
  int64_t after = 0;
};

/// `catalog` lists the types to generalise to. Runs on the current TBB arena. Throws `OutOfTime`.
[[nodiscard]] Learnt learn(const rules::Context& context, const std::vector<Example>& examples,
                           const rules::Table& catalog);

}  // namespace lanesmith::driver

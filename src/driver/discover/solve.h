// From one problem to its proved rules.
#pragma once

#include <string>
#include <vector>

#include "rules/problem.h"
#include "rules/proof.h"
#include "search/search.h"

namespace lanesmith::driver {

struct Solution {
  rules::Table table;
  /// For each rule, what its search found and how it ended: a JSON object on one line.
  std::vector<std::string> fronts;
};

/// Every instance of every variant of `problem` ends up served by a rule, or listed as unsolved. Throws
/// `OutOfTime`.
[[nodiscard]] Solution solve(const rules::Context& context, const search::Searcher& searcher,
                             const rules::Problem& problem);

}  // namespace lanesmith::driver

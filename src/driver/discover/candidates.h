// Asks the search about one instance of a key, and turns its answers into rules that are not proved yet.
#pragma once

#include <string>
#include <vector>

#include "rules/problem.h"
#include "rules/proof.h"
#include "search/search.h"

namespace lanesmith::driver {

struct Candidates {
  std::vector<rules::Rule> rules;  ///< The best first.
  std::string reason;              ///< Why there are none, if so.
  std::vector<std::string> front;  ///< The JSON fields that describe the search.
};

/// Throws `OutOfTime`.
[[nodiscard]] Candidates findCandidates(const rules::Context& context, const search::Searcher& searcher,
                                        const rules::Problem& problem, const rules::Conditions& conditions,
                                        const rules::Instance& instance);

}  // namespace lanesmith::driver

#pragma once

#include <algorithm>

#include "harness/catch.h"
#include "search/oracle.h"
#include "search/problems.h"

namespace lanesmith::testing {

/// Solves problems, and runs every lowering that it returns.
struct Solving {
  isa::Isa isa = isa::Isa::builtin();
  search::Searcher searcher{isa, cost::Timing::builtin()};

  [[nodiscard]] search::Result solve(const search::Problem& problem,
                                     const search::Options& options = {}) const {
    search::Result result = attempt(problem, options);
    REQUIRE(!result.front.empty());
    return result;
  }

  /// The same, where there may be no lowering.
  [[nodiscard]] search::Result attempt(const search::Problem& problem, const search::Options& options) const {
    search::Result result = searcher.solve(problem, options);
    for (const search::Lowering& lowering : result.front) {
      INFO(summarize(lowering));
      REQUIRE_THAT(flawIn(isa, problem, lowering), Catch::Matchers::Equals(""));
      REQUIRE(lowering.instructions >= result.bound.instructions);
      REQUIRE(lowering.cycles() >= result.bound.cycles());
    }
    return result;
  }
};

/// Over the built-in specs, so that each move is derived once.
inline const Solving& builtin() {
  static const Solving kSolving;
  return kSolving;
}

inline int fewestInstructions(const search::Result& result) {
  return std::ranges::min(result.front, {}, &search::Lowering::instructions).instructions;
}

/// Whether the summary of some lowering contains `text`.
inline bool uses(const search::Result& result, std::string_view text) {
  return std::ranges::any_of(result.front, [&](const search::Lowering& lowering) {
    return summarize(lowering).find(text) != std::string::npos;
  });
}

}  // namespace lanesmith::testing

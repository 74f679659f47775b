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

/// Instances of one class pose the same problem to the search, but for the names of types and modes. All that
/// tells them apart is whether a move could do the conversion.
enum class SearchClass : uint8_t { Opaque, Truncation, ZeroExtension, SignExtension };
[[nodiscard]] SearchClass searchClassOf(const rules::Instance& instance);

/// Whether the vendor lists all of `rule`'s instructions for `instance` too, and they cost the same.
[[nodiscard]] bool carriesOver(const rules::Context& context, const rules::Rule& rule,
                               const rules::Instance& instance);

}  // namespace lanesmith::driver

// The one door to Z3.
#pragma once

#include <map>
#include <span>
#include <string>

#include "support/deadline.h"
#include "term/pool.h"

namespace lanesmith::term {

struct Solution {
  enum class Answer : uint8_t { Unsatisfiable, Satisfiable, Unknown };
  Answer answer = Answer::Unknown;
  std::map<Symbol, uint64_t> model;  ///< If satisfiable: the variables that the query mentions.
  unsigned effort = 0;               ///< What it took, in the units of `solve`.
};

/// Whether all of `conditions` can hold at once. Every function is uninterpreted: `expand` opens the Exact
/// ones. `effort` caps the work in Z3's own units, which unlike time do not depend on the machine; 0 is no
/// cap. Each thread has its own Z3 context.
[[nodiscard]] Solution solve(std::span<const Term> conditions, const Deadline& deadline = {},
                             unsigned effort = 0);

/// The same query as a standard SMT-LIB script.
[[nodiscard]] std::string smtLib(std::span<const Term> conditions);
/// What a script calls the variable.
[[nodiscard]] std::string variableName(Symbol symbol);

}  // namespace lanesmith::term

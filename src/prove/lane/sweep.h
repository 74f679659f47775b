// Finds the points at which two terms that are written differently agree, as circuit checkers do.
#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "term/pool.h"

namespace lanesmith::prove {

/// A value for each variable.
using Assignment = std::map<term::Symbol, uint64_t>;

/// `b`, in which subterms are replaced by subterms of `a`, from the bottom up. `equal` is asked about the
/// pairs that agree on all of `samples`, and nothing is replaced unless it says yes. So a long chain of small
/// differences becomes many small questions, and not one that no solver could answer.
[[nodiscard]] term::Term sweep(term::Term a, term::Term b, std::span<const Assignment> samples,
                               const std::function<bool(term::Term, term::Term)>& equal);

/// `term` with each integer product of two unknown factors as one uninterpreted, commutative function. What
/// is unsatisfiable so is unsatisfiable, and a solver need not find out that two multipliers agree.
[[nodiscard]] term::Term withOpaqueProducts(term::Term term);

}  // namespace lanesmith::prove

// What can be wrong between rules that are each right: a shared name, an overlap, a cycle of rewrites.
#pragma once

#include <string>
#include <vector>

#include "rules/table.h"

namespace lanesmith::rules {

struct Finding {
  std::string rule;
  Location where;
  std::string message;
  bool undecided = false;  ///< The rule was neither proved nor refuted.
  bool stale = false;      ///< The rule holds, but its cost comes from other timing. That is only a warning.
};

/// `file:line:column: error: rule 'name' message`.
[[nodiscard]] std::string describe(const Finding& finding);

/// Whether, for an instance that they share, `rule` leaves `other` no use: it applies wherever `other` does,
/// and is no dearer.
[[nodiscard]] bool shadows(const Rule& rule, const Rule& other);

[[nodiscard]] std::vector<Finding> findConflicts(const Table& table);

/// Throws the first conflict as an `Error`.
void requireNoConflicts(const Table& table);

}  // namespace lanesmith::rules

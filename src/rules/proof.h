// Proving and pricing one instance of a rule, from nothing but the rule.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cost/timing.h"
#include "isa/isa.h"
#include "rules/table.h"
#include "support/deadline.h"

namespace lanesmith::rules {

struct Context {
  const isa::Isa& isa;
  const cost::Timing& timing;
  Deadline deadline;
};

struct Proof {
  enum class Status : uint8_t { Holds, Fails, Unknown };
  Status status = Status::Holds;
  std::string reason;  ///< Unless it holds.
  std::vector<std::string> assumptions;

  [[nodiscard]] bool holds() const { return status == Status::Holds; }
};

/// Whether the rule's instructions, under its conditions, do what its key says; for a rewrite, whether its
/// match does, and the instructions do what the match does. Malformed instructions fail. Throws `OutOfTime`.
[[nodiscard]] Proof proveInstance(const Context& context, const Rule& rule, const Instance& instance);

/// The conditions that demand the least and promise the most, for an instance that holds under the rule's
/// own.
[[nodiscard]] Conditions tighten(const Context& context, const Rule& rule, const Instance& instance);

/// Adds to a sorted set of assumptions.
void addAssumptions(std::vector<std::string>& all, const std::vector<std::string>& more);

}  // namespace lanesmith::rules

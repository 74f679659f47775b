#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exec/program.h"
#include "prove/verify.h"

namespace lanesmith::prove {

struct Finding {
  enum class Severity : uint8_t { Error, Warning };
  Severity severity = Severity::Error;
  std::string check;  ///< Such as `misaligned` or `narrow-mask`.
  Location where;
  std::string message;
  std::optional<Location> other;  ///< Of a hazard: the earlier access.
};

struct LintReport {
  std::vector<Finding> findings;
  std::string unchecked;  ///< Why some inputs were not covered; empty if all were.
  Narrowing narrowing;
};

/// Looks for faults on every input, and for the known traps.
[[nodiscard]] LintReport lint(const isa::Isa& isa, const ir::Function& function, const Options& options = {});

}  // namespace lanesmith::prove

// `verify --all` and `verify --passes`.
#pragma once

#include <optional>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "cli/command.h"
#include "cli/inputs.h"
#include "driver/validate/validate.h"

namespace lanesmith::cli {

[[nodiscard]] Exit verifyAll(const Invocation& invocation);
[[nodiscard]] Exit verifyPasses(const Invocation& invocation);

/// `proof`, and what a compiler may leave open.
[[nodiscard]] driver::ValidateOptions validateOptions(const Invocation& invocation, prove::Options proof);

/// What came of one pair among many: a verdict, or else why there is none.
struct PairOutcome {
  std::optional<prove::Verdict> verdict;
  std::optional<Error> error;

  [[nodiscard]] Exit exit() const;
  /// A verdict's, or "error".
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] nlohmann::ordered_json json() const;
};

/// Without the options that name an argument which `function` lacks.
[[nodiscard]] Invocation forArgumentsOf(Invocation invocation, const ir::Function& function);

/// Options that name an argument apply only if `source` has it. Unless the pair `isLast`, it gets half the
/// time that is left.
[[nodiscard]] PairOutcome verifyOneOfMany(const Invocation& invocation, const isa::Isa& isa,
                                          const ir::Function& source, const ir::Function& target,
                                          bool isLast);
/// The same, for each instance of a template that can be found. `name` becomes that of one which differs.
[[nodiscard]] PairOutcome verifyTemplate(const Invocation& invocation, const isa::Isa& isa,
                                         const Kernel& source, const Kernel& target, std::string& name);

/// The one that counts for them all: a refutation, then bad input, then an unknown.
[[nodiscard]] Exit worstOf(Exit a, Exit b);

/// The assumptions of a run, each once.
class AssumptionList {
 public:
  void add(const PairOutcome& outcome);
  void print() const;

 private:
  prove::Verdict all_{prove::Unknown{}};
};

}  // namespace lanesmith::cli

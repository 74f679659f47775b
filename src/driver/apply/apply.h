// The job of `rules apply`: what a compiler does with the exported header, and then a proof.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cost/cost.h"
#include "prove/verify.h"
#include "rules/compiled.h"

namespace lanesmith::table {
class Selector;
}

namespace lanesmith::driver {

struct Applied {
  struct Change {
    Location where;
    int lanes = 0;
    std::vector<std::string> rules;
  };
  struct Left {
    Location where;
    std::string message;
  };

  /// The whole file. It is the input unless `verdict` is a proof.
  std::string text;
  ir::Function function;  ///< Read from `text`.
  prove::Verdict verdict;
  /// `text` may be written: it is proved, or no rule applies and no fault was found.
  bool isSound = false;
  std::vector<Change> changes;
  std::vector<Left> left;  ///< The chains that are still logical.
  double selectionSeconds = 0;
};

/// Safe to share between threads.
class RuleApplier {
 public:
  /// Throws a located `Error` for a malformed rule.
  RuleApplier(const isa::Isa& isa, const cost::Timing& timing, rules::Table table);

  /// Applies the rewrites to `source`, which was read from `file`, and lowers its logical chains. If that is
  /// not proved, it tries again with the source's own loops. Throws `Error` for another language than VPTO
  /// and VMI.
  [[nodiscard]] Applied apply(const NamedText& file, const ir::Function& source,
                              const prove::Options& options) const;

 private:
  [[nodiscard]] Applied attempt(const NamedText& file, const ir::Function& source,
                                const prove::Options& options, bool retile) const;

  const isa::Isa& isa_;
  rules::CompiledTable table_;
  std::shared_ptr<const table::Selector> selector_;
};

}  // namespace lanesmith::driver

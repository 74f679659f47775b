// The pages of `--report`. Each is one HTML document that needs no other file.
#pragma once

#include <string>

#include "cost/cost.h"
#include "exec/program.h"
#include "prove/verify.h"
#include "support/files.h"

namespace lanesmith::driver {
struct Optimized;
}
namespace lanesmith::rules {
struct Table;
}

namespace lanesmith::report {

/// A kernel, and the text that it was read from.
struct Subject {
  const NamedText& file;
  const ir::Function& function;
};

/// `run` gives the scalar arguments at which lanes are drawn.
[[nodiscard]] std::string optimizePage(const isa::Isa& isa, const Subject& source,
                                       const driver::Optimized& result, const cost::Options& run);

/// A counterexample's own scalars replace those of `run`.
[[nodiscard]] std::string verifyPage(const isa::Isa& isa, const cost::Timing& timing, const Subject& source,
                                     const Subject& target, const prove::Verdict& verdict,
                                     const cost::Options& run);

[[nodiscard]] std::string catalogPage(const rules::Table& table);

}  // namespace lanesmith::report

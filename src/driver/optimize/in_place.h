// Optimizes a vector function where it stands in its file, for each instance of its templates.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driver/optimize/optimize.h"
#include "front/cce/extract.h"

namespace lanesmith::driver {

struct Patched {
  struct Instance {
    std::string arguments;
    /// Its text is the whole file. If it is `changed`, its cycles and its verdict are those of that text.
    std::optional<Optimized> result;
    std::string reason;  ///< Why it keeps the author's code. Empty if it does not.
  };

  std::vector<Instance> instances;
  std::optional<emit::Replacement> replacement;

  /// The first that has changed, or else the first.
  [[nodiscard]] const Instance& representative() const;
};

/// The vector functions of `file` that `options` selects, with what `optimizeInPlace` needs.
[[nodiscard]] std::vector<front::cce::VectorFunction> extractForRewriting(front::cce::Project& project,
                                                                          const NamedText& file,
                                                                          const front::ReadOptions& options);

/// `function` has instances, and comes from `extractForRewriting`. The instances share the deadline of the
/// options.
[[nodiscard]] Patched optimizeInPlace(const isa::Isa& isa, const cost::Timing& timing,
                                      front::cce::Project& project, const NamedText& file,
                                      const front::cce::VectorFunction& function,
                                      const std::function<OptimizeOptions(const ir::Function&)>& optionsFor);

}  // namespace lanesmith::driver

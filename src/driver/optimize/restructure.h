// Transforms the loop nests of the source, and those of its lowered chains, and proves the best result.
#pragma once

#include "driver/optimize/shortlist.h"

namespace lanesmith::driver {

struct Restructured {
  /// None if nothing that was proved beats the kernel with its chains lowered.
  std::optional<Attempt> proved;
  Selection selection;  ///< The lowered chains that it was made from.
  std::vector<opt::Transformation> transformations;
  std::vector<std::string> rejected;  ///< Why each better candidate was not proved.
  std::vector<Opportunity> opportunities;
  std::vector<Remark> left;
  bool isSteadier = false;  ///< It was made from `Shortlist::steadier`.
  bool late = false;
};

/// Takes part of the time to the deadline, so that `chains` can still be proved by themselves.
[[nodiscard]] Restructured restructure(const Workbench& bench, const isa::Isa& isa,
                                       const cost::Timing& timing, const Shortlist& chains);

}  // namespace lanesmith::driver

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/optimize/shortlist.h"

namespace lanesmith::driver {

struct Proving {
  Selection selection;            ///< The most that was proved.
  std::optional<Attempt> proved;  ///< Its kernel; none if it changes nothing.
  std::vector<prove::Verdict> failures;
  bool late = false;
};

/// Tries the best plans of all sites at once. If that fails, it builds the kernel up from the source site by
/// site, going down each ranking.
[[nodiscard]] Proving proveBest(const Workbench& bench, Shortlist& shortlist);

[[nodiscard]] bool sourceFaults(const prove::Verdict& verdict);

}  // namespace lanesmith::driver

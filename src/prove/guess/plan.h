// A case, and what earlier attempts have found out about how to prove it. Nothing here is trusted.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "prove/check/case.h"

namespace lanesmith::prove {

struct Plan {
  /// Ways to pair the iterations of two programs. They are tried in this order.
  enum class Stage : uint8_t {
    Plain,
    SurplusFirst,  ///< The trips that one loop has and its partner lacks come first, not last.
    Peeled,        ///< The first and the last iteration of each loop run by themselves.
    Carried,       ///< Each loop carries each buffer that it writes.
    Enumerated,    ///< As `Plain`, but a failure leads straight to fewer values.
  };

  Stage stage = Stage::Plain;
  std::map<const ir::Op*, int64_t> unroll;  ///< An iteration of this loop is a multiple of so many trips.
  std::set<const ir::Op*> reversed;
  std::optional<Part> pinned;  ///< The case is divided until this has one value.
  /// A precondition that no value of the case meets, such as that a count fits its type.
  std::string violates;
  bool isLong = false;      ///< A first attempt took too much work.
  bool omitsWraps = false;  ///< As in `Trial`.
};

struct Task {
  Case values;
  Plan plan;
};

/// Thrown to give up a trial for these tasks, which cover its case.
struct Refined {
  std::vector<Task> parts;
};

}  // namespace lanesmith::prove

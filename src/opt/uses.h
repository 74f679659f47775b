#pragma once

#include <unordered_map>

#include "opt/nest.h"

namespace lanesmith::opt {

/// Who reads each value of a nest, as the nest was when this was made.
class Uses {
 public:
  explicit Uses(const Block& block);

  [[nodiscard]] size_t count(ValueId value) const { return users_.count(value); }
  /// Whether nothing depends on the lanes of `value` that are inactive under `mask`.
  [[nodiscard]] bool seenOnlyUnder(ValueId value, ValueId mask) const;

 private:
  struct User {
    std::optional<ValueId> hidesUnder;  ///< Its mask, if it ignores the inactive lanes.
    Values laneWiseResults;
  };

  std::unordered_multimap<ValueId, User> users_;
};

}  // namespace lanesmith::opt

#pragma once

#include <vector>

#include "cost/trace.h"

namespace lanesmith::cost {

/// The parts of the model that a trace uses.
struct Census {
  Census(const Model& model, const Trace& trace);

  /// Whether the two models cannot differ on the trace.
  [[nodiscard]] bool agree(const Model& model, const Model& base) const;

  std::vector<uint8_t> entries;  ///< Whether each is used.
  bool branches = false;
  bool scalars = false;
  bool divides = false;
  bool unknownIndices = false;
};

}  // namespace lanesmith::cost

// Covers the values of the integer arguments with boxes, the smallest values first.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "prove/question.h"

namespace lanesmith::prove {

/// What came of one box.
struct Visit {
  std::vector<Box> parts;  ///< To be visited in its place.
  std::string unknown;     ///< Why it could be neither settled nor divided.
  int64_t work = 0;
  /// Takes in the findings. Calls come one at a time, in an order that no thread count changes. False stops
  /// the exploration.
  std::function<bool()> commit;

  /// Divides the box, or gives up on it.
  void divide(const Box& box, const exec::Undecided& undecided);
};

/// Returns why some values were not covered, or nothing if all were or a visit stopped it. `visit` is called
/// from several threads at once.
[[nodiscard]] std::string explore(const Question& question, const std::function<Visit(const Box&)>& visit);

}  // namespace lanesmith::prove

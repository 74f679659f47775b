// Predictions beside measurements: the error, and the parameters that make it least.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cost/trace.h"

namespace lanesmith::cost {

struct Point {
  std::string kernel;
  std::string group;
  int64_t measured = 0;
  Trace trace;
};

/// One number of cycles for each point.
using Predicted = std::vector<int64_t>;

[[nodiscard]] Predicted predictAll(const Model& model, std::span<const Point> points,
                                   const Deadline& deadline);

/// In percent of the measured cycles, and positive where the prediction is too high.
[[nodiscard]] double errorOf(int64_t measured, int64_t predicted);

/// The mean absolute error over the points of `group`, or over all of them.
[[nodiscard]] double meanError(std::span<const Point> points, const Predicted& predicted,
                               const std::optional<std::string>& group = {});

/// In the order of their first points.
[[nodiscard]] std::vector<std::string> groupsOf(std::span<const Point> points);

struct Calibration {
  struct Setting {
    std::string name;
    int before = 0;
    int after = 0;
  };
  std::vector<Setting> settings;
  /// With the parameters fitted to all the points.
  Predicted fitted;
  /// With parameters fitted to the other four fifths of the points.
  Predicted heldOutByFold;
  /// With parameters fitted to the other groups.
  Predicted heldOutByGroup;
};

/// Minimizes the mean absolute error over `Model::fitted`, one parameter at a time. The fits behind the
/// held-out predictions start from the middle of each range, so that the model's own values cannot leak into
/// them.
[[nodiscard]] Calibration calibrate(const Model& model, std::span<const Point> points,
                                    const Deadline& deadline);

}  // namespace lanesmith::cost

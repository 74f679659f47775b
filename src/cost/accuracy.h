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
  std::string platform;  ///< What it was measured on. May be empty.
  std::string before;    ///< The `name` of the point that this one changes. May be empty.
  std::string function;  ///< Empty if the file has only one.

  [[nodiscard]] std::string name() const { return function.empty() ? kernel : kernel + ":" + function; }
};

/// One number of cycles for each point.
using Predicted = std::vector<int64_t>;

[[nodiscard]] Predicted predictAll(const Model& model, std::span<const Point> points,
                                   const Deadline& deadline);

/// In percent of the measured cycles, and positive where the prediction is too high.
[[nodiscard]] double errorOf(int64_t measured, int64_t predicted);

/// A way to divide the points: by `&Point::group` or by `&Point::platform`.
using Label = std::string Point::*;

/// The mean absolute error over the points whose `label` is `value`, or over all of them.
[[nodiscard]] double meanError(std::span<const Point> points, const Predicted& predicted,
                               const std::optional<std::string>& value = {}, Label label = &Point::group);

/// The values of `label` that are not empty, in the order of their first points.
[[nodiscard]] std::vector<std::string> groupsOf(std::span<const Point> points, Label label = &Point::group);

/// Two points, of which one changes the other.
struct Pair {
  size_t before = 0;
  size_t after = 0;

  /// How many times faster the change makes the kernel.
  [[nodiscard]] double gain(const Predicted& cycles) const {
    return static_cast<double>(cycles[before]) / static_cast<double>(std::max<int64_t>(1, cycles[after]));
  }
};
[[nodiscard]] std::vector<Pair> pairsOf(std::span<const Point> points);
[[nodiscard]] Predicted measuredOf(std::span<const Point> points);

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

/// Minimizes the mean absolute error over those of `Model::fitted` that some point depends on, one parameter
/// at a time. Each held-out prediction comes from the better of two fits, in which the parameters that are
/// graded as fitted start from the two ends of their ranges. So their own values cannot leak into it.
[[nodiscard]] Calibration calibrate(const Model& model, std::span<const Point> points,
                                    const Deadline& deadline);

}  // namespace lanesmith::cost

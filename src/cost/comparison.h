// The report of `cost --measurements`.
#pragma once

#include "cost/accuracy.h"

namespace lanesmith::cost {

struct Comparison {
  /// One way to predict every point: a scenario, or a fit.
  struct Series {
    std::string name;
    Predicted cycles;
  };
  std::vector<Point> points;
  std::vector<Series> series;  ///< The default scenario comes first.
  std::vector<Calibration::Setting> settings;
};

/// Predicts `points` under every scenario, and with `refit` also under calibration. Throws `OutOfTime`.
[[nodiscard]] Comparison compare(const Timing& timing, std::vector<Point> points, bool refit,
                                 const Deadline& deadline);

/// Markdown tables, aligned so that they also read well in a terminal.
[[nodiscard]] std::string describe(const Comparison& comparison);

}  // namespace lanesmith::cost

#include "cost/json.h"

#include <nlohmann/json.hpp>

#include "cost/comparison.h"

namespace lanesmith::cost {

nlohmann::ordered_json toJson(const Cost& cost) {
  nlohmann::ordered_json scenarios;
  nlohmann::ordered_json bounds;
  for (const Prediction& prediction : cost.scenarios) {
    scenarios[prediction.scenario] = prediction.cycles;
    bounds[prediction.scenario] = prediction.lowerBound;
  }
  nlohmann::ordered_json units;
  for (size_t unit = 0; unit < kUnitCount; ++unit) {
    units[std::string(name(static_cast<Unit>(unit)))] = cyclesOf(cost.scenarios.front().use[unit]);
  }
  return {{"cycles", cost.cycles()},
          {"scenarios", scenarios},
          {"lower_bound", cost.lowerBound()},
          {"bottleneck", cost.bottleneck},
          {"lower_bounds", bounds},
          {"instructions", cost.instructions},
          {"units", units},
          {"notes", cost.notes}};
}

nlohmann::ordered_json toJson(const Comparison& comparison) {
  const Predicted& predicted = comparison.series.front().cycles;
  nlohmann::ordered_json json{{"mean_absolute_error", meanError(comparison.points, predicted)}};
  for (size_t i = 0; i < comparison.points.size(); ++i) {
    const Point& point = comparison.points[i];
    json["points"].push_back({{"kernel", point.kernel},
                              {"group", point.group},
                              {"measured", point.measured},
                              {"cycles", predicted[i]},
                              {"error", errorOf(point.measured, predicted[i])}});
  }
  for (const Comparison::Series& series : comparison.series) {
    nlohmann::ordered_json& errors = json["errors"][series.name];
    errors["all"] = meanError(comparison.points, series.cycles);
    for (const std::string& group : groupsOf(comparison.points)) {
      errors["groups"][group] = meanError(comparison.points, series.cycles, group);
    }
  }
  for (const Calibration::Setting& setting : comparison.settings) {
    json["parameters"][setting.name] = {{"before", setting.before}, {"after", setting.after}};
  }
  return json;
}

}  // namespace lanesmith::cost

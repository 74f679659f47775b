#include "cost/json.h"

#include <nlohmann/json.hpp>

#include "cost/comparison.h"

namespace lanesmith::cost {
namespace {

nlohmann::ordered_json loopJson(const LoopCost& loop) {
  nlohmann::ordered_json json{{"line", loop.line},
                              {"depth", loop.depth},
                              {"cycles", loop.cycles},
                              {"iterations", loop.iterations},
                              {"limit", loop.limit},
                              {"limit_cycles", loop.limitCycles},
                              {"recurrence", loop.recurrence},
                              {"recurrence_cycles", loop.recurrenceCycles},
                              {"hardware_loop", loop.obstacle.empty()}};
  for (const TimelineRow& row : loop.timeline) {
    json["timeline"].push_back({{"line", row.line},
                                {"instruction", row.instruction},
                                {"dispatch", row.dispatch},
                                {"start", row.start},
                                {"completion", row.completion}});
  }
  return json;
}

}  // namespace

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
  nlohmann::ordered_json loops = nlohmann::ordered_json::array();
  for (const LoopCost& loop : cost.loops) loops.push_back(loopJson(loop));
  return {{"cycles", cost.cycles()},
          {"scenarios", scenarios},
          {"lower_bound", cost.lowerBound()},
          {"bottleneck", cost.bottleneck},
          {"lower_bounds", bounds},
          {"instructions", cost.instructions},
          {"units", units},
          {"notes", cost.notes},
          {"loops", loops}};
}

nlohmann::ordered_json toJson(const Comparison& comparison) {
  const Predicted& predicted = comparison.series.front().cycles;
  nlohmann::ordered_json json{{"mean_absolute_error", meanError(comparison.points, predicted)}};
  for (size_t i = 0; i < comparison.points.size(); ++i) {
    const Point& point = comparison.points[i];
    json["points"].push_back({{"kernel", point.kernel},
                              {"function", point.function},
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
    for (const std::string& platform : groupsOf(comparison.points, &Point::platform))
      errors["platforms"][platform] = meanError(comparison.points, series.cycles, platform, &Point::platform);
  }
  for (const Pair& pair : pairsOf(comparison.points)) {
    nlohmann::ordered_json gains;
    for (const Comparison::Series& series : comparison.series) gains[series.name] = pair.gain(series.cycles);
    json["pairs"].push_back({{"before", comparison.points[pair.before].name()},
                             {"after", comparison.points[pair.after].name()},
                             {"measured", pair.gain(measuredOf(comparison.points))},
                             {"predicted", gains}});
  }
  for (const Calibration::Setting& setting : comparison.settings) {
    json["parameters"][setting.name] = {{"before", setting.before}, {"after", setting.after}};
  }
  return json;
}

}  // namespace lanesmith::cost

#include "cost/comparison.h"

#include <algorithm>

#include <fmt/format.h>

#include "support/table.h"

namespace lanesmith::cost {
namespace {

std::string pointTable(const Comparison& comparison) {
  std::vector<TableRow> rows{{"Kernel", "Group", "Measured", "Predicted", "Error"}};
  for (size_t i = 0; i < comparison.points.size(); ++i) {
    const Point& point = comparison.points[i];
    const int64_t cycles = comparison.series.front().cycles[i];
    rows.push_back({point.name(), point.group, std::to_string(point.measured), std::to_string(cycles),
                    fmt::format("{:+.1f}%", errorOf(point.measured, cycles))});
  }
  return markdownTable(rows);
}

std::string errorTable(const Comparison& comparison, Label label) {
  const auto countIn = [&](const std::string& group) {
    return std::ranges::count(comparison.points, group, label);
  };
  std::vector<std::string> groups = groupsOf(comparison.points, label);
  if (groups.size() == 1) groups.clear();
  std::vector<TableRow> rows{{"Mean absolute error", fmt::format("all ({})", comparison.points.size())}};
  for (const std::string& group : groups) rows[0].push_back(fmt::format("{} ({})", group, countIn(group)));
  for (const Comparison::Series& series : comparison.series) {
    TableRow row{series.name, fmt::format("{:.1f}%", meanError(comparison.points, series.cycles))};
    for (const std::string& group : groups) {
      row.push_back(fmt::format("{:.1f}%", meanError(comparison.points, series.cycles, group, label)));
    }
    rows.push_back(std::move(row));
  }
  return markdownTable(rows);
}

std::string pairTable(const Comparison& comparison, std::span<const Pair> pairs) {
  const Predicted measured = measuredOf(comparison.points);
  std::vector<const Comparison::Series*> shown{&comparison.series.front()};
  std::vector<TableRow> rows{{"Before", "After", "Measured gain", "Predicted"}};
  if (!comparison.settings.empty()) {
    shown.push_back(&comparison.series.back());
    rows[0].emplace_back("Held out by group");
  }
  for (const Pair& pair : pairs) {
    TableRow row{comparison.points[pair.before].name(), comparison.points[pair.after].name(),
                 fmt::format("{:.3f}x", pair.gain(measured))};
    for (const Comparison::Series* series : shown) {
      const double gain = pair.gain(series->cycles);
      row.push_back(fmt::format("{:.3f}x ({:+.1f}%)", gain, 100 * (gain / pair.gain(measured) - 1)));
    }
    rows.push_back(std::move(row));
  }
  return markdownTable(rows);
}

std::string settingTable(const Comparison& comparison) {
  std::vector<TableRow> rows{{"Parameter", "In the timing file", "Refitted"}};
  for (const Calibration::Setting& setting : comparison.settings) {
    rows.push_back({setting.name, std::to_string(setting.before), std::to_string(setting.after)});
  }
  return markdownTable(rows);
}

}  // namespace

Comparison compare(const Timing& timing, std::vector<Point> points, bool refit, const Deadline& deadline) {
  Comparison comparison{std::move(points)};
  for (const Scenario& scenario : timing.scenarios()) {
    comparison.series.push_back({scenario.name, predictAll(*scenario.model, comparison.points, deadline)});
  }
  if (!refit) return comparison;
  Calibration calibration = calibrate(*timing.scenarios().front().model, comparison.points, deadline);
  comparison.series.push_back({"refitted", std::move(calibration.fitted)});
  comparison.series.push_back({"held out by fold", std::move(calibration.heldOutByFold)});
  comparison.series.push_back({"held out by group", std::move(calibration.heldOutByGroup)});
  comparison.settings = std::move(calibration.settings);
  return comparison;
}

std::string describe(const Comparison& comparison) {
  std::string text = pointTable(comparison);
  if (const std::vector<Pair> pairs = pairsOf(comparison.points); !pairs.empty())
    text += "\n" + pairTable(comparison, pairs);
  if (groupsOf(comparison.points, &Point::platform).size() > 1)
    text += "\n" + errorTable(comparison, &Point::platform);
  text += "\n" + errorTable(comparison, &Point::group);
  if (!comparison.settings.empty()) text += "\n" + settingTable(comparison);
  return text;
}

}  // namespace lanesmith::cost

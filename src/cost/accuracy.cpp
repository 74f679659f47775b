#include "cost/accuracy.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <oneapi/tbb/parallel_for.h>

#include "cost/schedule.h"

namespace lanesmith::cost {
namespace {

/// One value for each of `Model::fitted`.
using Values = std::vector<int>;
using Selection = std::function<bool(size_t)>;

double meanErrorOf(std::span<const Point> points, const Predicted& predicted, const Selection& selected) {
  double sum = 0;
  int count = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    if (!selected(i)) continue;
    sum += std::abs(errorOf(points[i].measured, predicted[i]));
    ++count;
  }
  return count == 0 ? 0 : sum / count;
}

class Fitter {
 public:
  Fitter(Model model, std::span<const Point> points, const Deadline& deadline)
      : model_(std::move(model)), points_(points), deadline_(deadline) {}

  const Predicted& predict(const Values& values) {
    if (const auto found = known_.find(values); found != known_.end()) return found->second;
    for (size_t i = 0; i < values.size(); ++i) *model_.parameter(model_.fitted[i].name) = values[i];
    return known_[values] = predictAll(model_, points_, deadline_);
  }

  /// Takes the one change that helps most, until none helps.
  Values fit(Values values, const Selection& training) {
    constexpr double kWorthwhile = 0.02;  // percentage points; a smaller gain is noise
    const auto errorWith = [&](const Values& trial) {
      return meanErrorOf(points_, predict(trial), training);
    };
    while (true) {
      const Values best = std::ranges::min(neighbours(values), {}, errorWith);
      if (errorWith(best) > errorWith(values) - kWorthwhile) return values;
      values = best;
    }
  }

  /// Predicts the points of each part with parameters that were fitted to the other parts.
  Predicted holdOut(size_t parts, const std::function<size_t(size_t)>& partOf) {
    Values middle;
    for (const Fitted& range : model_.fitted) {
      middle.push_back(range.least + (range.most - range.least) / range.step / 2 * range.step);
    }
    Predicted heldOut(points_.size());
    for (size_t part = 0; part < parts; ++part) {
      const Predicted& all = predict(fit(middle, [&](size_t point) { return partOf(point) != part; }));
      for (size_t point = 0; point < points_.size(); ++point) {
        if (partOf(point) == part) heldOut[point] = all[point];
      }
    }
    return heldOut;
  }

 private:
  [[nodiscard]] std::vector<Values> neighbours(const Values& values) const {
    std::vector<Values> all{values};
    for (size_t i = 0; i < values.size(); ++i) {
      const Fitted& range = model_.fitted[i];
      for (int value = range.least; value <= range.most; value += range.step)
        all.emplace_back(values)[i] = value;
    }
    return all;
  }

  Model model_;
  std::span<const Point> points_;
  Deadline deadline_;
  std::map<Values, Predicted> known_;
};

}  // namespace

Predicted predictAll(const Model& model, std::span<const Point> points, const Deadline& deadline) {
  Predicted predicted(points.size());
  tbb::parallel_for(size_t{0}, points.size(), [&](size_t i) {
    deadline.check();
    for (const Scope& scope : points[i].trace.scopes) predicted[i] += schedule(model, scope, deadline);
  });
  return predicted;
}

double errorOf(int64_t measured, int64_t predicted) {
  return 100.0 * static_cast<double>(predicted - measured) / static_cast<double>(measured);
}

double meanError(std::span<const Point> points, const Predicted& predicted,
                 const std::optional<std::string>& group) {
  return meanErrorOf(points, predicted, [&](size_t i) { return !group || points[i].group == *group; });
}

std::vector<std::string> groupsOf(std::span<const Point> points) {
  std::vector<std::string> groups;
  for (const Point& point : points) {
    if (std::ranges::find(groups, point.group) == groups.end()) groups.push_back(point.group);
  }
  return groups;
}

Calibration calibrate(const Model& model, std::span<const Point> points, const Deadline& deadline) {
  constexpr size_t kFolds = 5;
  Model copy = model;
  Values before;
  for (const Fitted& range : model.fitted) before.push_back(*copy.parameter(range.name));
  Fitter fitter(std::move(copy), points, deadline);
  const Values after = fitter.fit(before, [](size_t) { return true; });
  const std::vector<std::string> groups = groupsOf(points);
  Calibration result{
      .fitted = fitter.predict(after),
      .heldOutByFold = fitter.holdOut(kFolds, [](size_t point) { return point % kFolds; }),
      .heldOutByGroup = fitter.holdOut(groups.size(), [&](size_t point) {
        return static_cast<size_t>(std::ranges::find(groups, points[point].group) - groups.begin());
      })};
  for (size_t i = 0; i < after.size(); ++i)
    result.settings.push_back({model.fitted[i].name, before[i], after[i]});
  return result;
}

}  // namespace lanesmith::cost

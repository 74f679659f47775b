#include "cost/accuracy.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include <oneapi/tbb/parallel_for.h>

#include "cost/census.h"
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

int64_t cyclesOf(const Model& model, const Point& point, const Deadline& deadline) {
  deadline.check();
  int64_t cycles = 0;
  for (const Scope& scope : point.trace.scopes) cycles += schedule(model, scope, deadline);
  return cycles;
}

class Fitter {
 public:
  Fitter(Model model, std::span<const Point> points, const Deadline& deadline)
      : model_(std::move(model)), points_(points), deadline_(deadline), memories_(points.size()) {
    std::vector<Census> censuses;
    for (const Point& point : points) censuses.emplace_back(model_, point.trace);
    for (const Fitted& range : std::exchange(model_.fitted, {})) {
      Model changed = model_;
      ++*changed.parameter(range.name);
      bool matters = false;
      for (size_t point = 0; point < points.size(); ++point) {
        if (censuses[point].agree(changed, model_)) continue;
        memories_[point].parameters.push_back(model_.fitted.size());
        matters = true;
      }
      if (!matters) continue;
      given_.push_back(*model_.parameter(range.name));
      model_.fitted.push_back(range);
    }
  }

  [[nodiscard]] const std::vector<Fitted>& ranges() const { return model_.fitted; }
  [[nodiscard]] const Values& given() const { return given_; }

  Predicted predict(const Values& values) {
    for (size_t i = 0; i < values.size(); ++i) *model_.parameter(model_.fitted[i].name) = values[i];
    Predicted predicted(points_.size());
    tbb::parallel_for(size_t{0}, points_.size(), [&](size_t point) {
      Memory& memory = memories_[point];
      Values key;
      for (const size_t parameter : memory.parameters) key.push_back(values[parameter]);
      const auto [known, fresh] = memory.cycles.try_emplace(std::move(key));
      if (fresh) known->second = cyclesOf(model_, points_[point], deadline_);
      predicted[point] = known->second;
    });
    return predicted;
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
    Values least = given_;
    Values most = given_;
    for (size_t i = 0; i < given_.size(); ++i) {
      if (!model_.fitted[i].graded) continue;
      least[i] = model_.fitted[i].least;
      most[i] = model_.fitted[i].most;
    }
    Predicted heldOut(points_.size());
    for (size_t part = 0; part < parts; ++part) {
      const Selection training = [&](size_t point) { return partOf(point) != part; };
      const Predicted all =
          std::ranges::min({predict(fit(least, training)), predict(fit(most, training))}, {},
                           [&](const Predicted& one) { return meanErrorOf(points_, one, training); });
      for (size_t point = 0; point < points_.size(); ++point) {
        if (partOf(point) == part) heldOut[point] = all[point];
      }
    }
    return heldOut;
  }

 private:
  /// The cycles of one point, by the values of the parameters that it depends on.
  struct Memory {
    std::vector<size_t> parameters;
    std::map<Values, int64_t> cycles;
  };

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
  Values given_;
  std::vector<Memory> memories_;  ///< By point.
};

}  // namespace

Predicted predictAll(const Model& model, std::span<const Point> points, const Deadline& deadline) {
  Predicted predicted(points.size());
  tbb::parallel_for(size_t{0}, points.size(),
                    [&](size_t i) { predicted[i] = cyclesOf(model, points[i], deadline); });
  return predicted;
}

double errorOf(int64_t measured, int64_t predicted) {
  return 100.0 * static_cast<double>(predicted - measured) / static_cast<double>(measured);
}

double meanError(std::span<const Point> points, const Predicted& predicted,
                 const std::optional<std::string>& value, Label label) {
  return meanErrorOf(points, predicted, [&](size_t i) { return !value || points[i].*label == *value; });
}

std::vector<std::string> groupsOf(std::span<const Point> points, Label label) {
  std::vector<std::string> groups;
  for (const Point& point : points) {
    const std::string& value = point.*label;
    if (!value.empty() && std::ranges::find(groups, value) == groups.end()) groups.push_back(value);
  }
  return groups;
}

std::vector<Pair> pairsOf(std::span<const Point> points) {
  std::vector<Pair> pairs;
  for (size_t after = 0; after < points.size(); ++after) {
    const auto before = std::ranges::find(points, points[after].before, &Point::name);
    if (before != points.end()) pairs.push_back({static_cast<size_t>(before - points.begin()), after});
  }
  return pairs;
}

Predicted measuredOf(std::span<const Point> points) {
  Predicted cycles;
  for (const Point& point : points) cycles.push_back(point.measured);
  return cycles;
}

Calibration calibrate(const Model& model, std::span<const Point> points, const Deadline& deadline) {
  constexpr size_t kFolds = 5;
  Fitter fitter(model, points, deadline);
  const Values& before = fitter.given();
  const Values after = fitter.fit(before, [](size_t) { return true; });
  const std::vector<std::string> groups = groupsOf(points);
  Calibration result{
      .fitted = fitter.predict(after),
      .heldOutByFold = fitter.holdOut(kFolds, [](size_t point) { return point % kFolds; }),
      .heldOutByGroup = fitter.holdOut(groups.size(), [&](size_t point) {
        return static_cast<size_t>(std::ranges::find(groups, points[point].group) - groups.begin());
      })};
  for (size_t i = 0; i < after.size(); ++i)
    result.settings.push_back({fitter.ranges()[i].name, before[i], after[i]});
  return result;
}

}  // namespace lanesmith::cost

#include "driver/optimize/ranking.h"

#include <algorithm>
#include <atomic>
#include <ranges>

#include <oneapi/tbb/parallel_for.h>

#include "rules/price.h"

namespace lanesmith::driver {
namespace {

/// How many of the fastest plans are tried with other endings, and how many within the default margin under
/// every scenario.
constexpr size_t kVaried = 3;
constexpr size_t kFinalists = 8;
/// A scenario that costs this many percent more than the default is worth looking for a steadier plan.
constexpr int kUnsteady = 25;

/// Whether `wide` only repeats what `narrow` does, or does worse.
bool isUnrolling(const lift::Piece& wide, const lift::Piece& narrow) {
  const int64_t a = wide.posed->units;
  const int64_t b = narrow.posed->units;
  const auto noLess = [&](int64_t ofWide, int64_t ofNarrow) { return ofWide * b >= ofNarrow * a; };
  return a > b && noLess(wide.lowering.instructions, narrow.lowering.instructions) &&
         noLess(wide.lowering.stores, narrow.lowering.stores) &&
         std::ranges::equal(wide.lowering.use, narrow.lowering.use, noLess);
}

/// Whether `plan` has costs that `rival` has not, and that the model does not see: longer code, or scalar
/// work for a mask on every trip.
bool isClumsier(const std::optional<lift::Plan>& plan, const std::optional<lift::Plan>& rival) {
  if (!plan || !rival || plan->pieces.empty() || rival->pieces.empty()) return false;
  const lift::Piece& ours = plan->pieces.front();
  const lift::Piece& theirs = rival->pieces.front();
  if (ours.posed->problem.prefix != theirs.posed->problem.prefix)
    return ours.posed->problem.prefix && plan->run->unbounded;
  return isUnrolling(ours, theirs);
}

/// Its main tile; or all its tiles, where each runs once.
FrontPoint pointOf(const lift::Plan& plan) {
  int64_t units = 0;
  for (const lift::Piece& piece : plan.pieces) units += piece.posed->units;
  const bool once = plan.run->length() == units;
  FrontPoint point;
  for (const auto& [posed, lowering] : plan.pieces | std::views::take(once ? plan.pieces.size() : 1)) {
    point.elements += static_cast<int>(posed->units);
    point.instructions += lowering.instructions;
    point.loads += lowering.loads;
    point.stores += lowering.stores;
    point.summary += (point.summary.empty() ? "" : "; ") + search::summarize(lowering);
  }
  return point;
}

class Ranker {
 public:
  Ranker(const Workbench& bench, const Selection& others, size_t site, const Deadline& deadline)
      : bench_(bench), others_(others), site_(site), deadline_(deadline) {}

  /// Keeps the candidates sorted by cycles, and otherwise in the order in which they came.
  void add(std::vector<std::optional<lift::Plan>> plans) {
    std::vector<std::optional<cost::Cost>> costs(plans.size());
    tbb::parallel_for(size_t{0}, plans.size(), [&](size_t i) { costs[i] = predict(plans[i], true); });
    for (size_t i = 0; i < plans.size(); ++i) {
      if (!costs[i]) continue;
      const int64_t cycles = costs[i]->cycles();
      candidates_.insert(std::ranges::upper_bound(candidates_, cycles, {}, &Candidate::cycles),
                         {std::move(plans[i]), cycles});
    }
  }

  [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }

  Ranking finish() && {
    if (candidates_.empty()) return {.complete = !late_};
    const int margin = bench_.options().margin;
    const Winner winner = pick(margin);
    size_t position = winner.position;
    Ranking ranking;
    if (const auto steadier = steadierThan(winner); steadier && steadier->first.margin <= margin) {
      position = steadier->second;
    } else if (steadier) {
      ranking.steadier = steadier->first;
      ranking.steadierPlan = candidates_[steadier->second].plan;
    }
    const auto at = candidates_.begin() + static_cast<std::ptrdiff_t>(position);
    std::rotate(candidates_.begin(), at, at + 1);
    ranking.candidates = std::move(candidates_);
    ranking.complete = !late_;
    return ranking;
  }

 private:
  struct Winner {
    size_t position = 0;
    cost::Cost cost;  ///< It has no scenarios if time ran out.
  };

  /// The scenario rule.
  Winner pick(int margin) {
    const std::vector<size_t> finalists = pickFinalists(margin);
    std::vector<cost::Cost> costs(finalists.size());
    tbb::parallel_for(size_t{0}, finalists.size(), [&](size_t i) {
      costs[i] = predict(candidates_[finalists[i]].plan, false).value_or(cost::Cost{});
    });
    if (late_) return {finalists.front()};
    std::vector<rules::Prices> prices;
    std::ranges::transform(costs, std::back_inserter(prices), pricesOf);
    const size_t best = rules::choosePrices(prices);
    return {finalists[best], std::move(costs[best])};
  }

  /// If some scenario makes `chosen` much slower, a candidate that avoids this, with its position.
  std::optional<std::pair<Steadier, size_t>> steadierThan(const Winner& chosen) {
    if (late_) return std::nullopt;
    const std::vector<cost::Prediction>& scenarios = chosen.cost.scenarios;
    const auto worst = std::ranges::max_element(scenarios, {}, &cost::Prediction::cycles);
    if (isNear(worst->cycles, chosen.cost.cycles(), kUnsteady)) return std::nullopt;
    const Winner other = pick(marginFor(worst->cycles));
    if (late_) return std::nullopt;
    const std::optional<lift::Plan>& plan = candidates_[other.position].plan;
    const int64_t cycles = other.cost.scenarios[static_cast<size_t>(worst - scenarios.begin())].cycles;
    if (isNear(worst->cycles, cycles, kUnsteady)) return std::nullopt;
    return std::pair(Steadier{worst->scenario, cycles, worst->cycles, other.cost.cycles(),
                              marginFor(other.cost.cycles()) - kSteadierAllowance,
                              plan ? pointOf(*plan).summary : "the input"},
                     other.position);
  }

  [[nodiscard]] int marginFor(int64_t cycles) const {
    return static_cast<int>(ceilDiv(100 * cycles, std::max<int64_t>(candidates_.front().cycles, 1))) - 100;
  }

  std::optional<cost::Cost> predict(const std::optional<lift::Plan>& plan, bool defaultOnly) {
    try {
      deadline_.check();
      Selection selection = others_;
      selection.plans[site_] = plan;
      std::optional<ir::Function> function = bench_.assemble(selection);
      if (function) return bench_.predict(std::move(*function), defaultOnly, deadline_);
    } catch (const OutOfTime&) {
      late_ = true;
    }
    return std::nullopt;
  }

  /// Those within `margin` of the best. A clumsy plan has to win by more than the model can be trusted to.
  [[nodiscard]] std::vector<size_t> pickFinalists(int margin) const {
    std::vector<size_t> near;
    // Nothing that is slower than the source replaces it.
    const auto source =
        std::ranges::find(candidates_, false, [](const Candidate& one) { return one.plan.has_value(); });
    for (const Candidate& candidate : candidates_) {
      if (!isNear(candidate.cycles, candidates_.front().cycles, margin) ||
          (source != candidates_.end() && candidate.cycles > source->cycles))
        break;
      near.push_back(near.size());
    }

    std::vector<size_t> finalists;
    for (const size_t i : near) {
      const auto& [plan, cycles] = candidates_[i];
      const bool clumsy = std::ranges::any_of(near, [&](size_t rival) {
        return isNear(candidates_[rival].cycles, cycles) && isClumsier(plan, candidates_[rival].plan);
      });
      if (!plan || (!clumsy && (finalists.size() < kFinalists || margin > kDefaultMargin)))
        finalists.push_back(i);
    }
    return finalists;
  }

  const Workbench& bench_;
  const Selection& others_;
  size_t site_;
  Deadline deadline_;
  std::vector<Candidate> candidates_;
  std::atomic<bool> late_ = false;
};

bool beats(const FrontPoint& a, const FrontPoint& b) {
  return a.elements == b.elements && a.cycles <= b.cycles && a.instructions <= b.instructions &&
         a.loads <= b.loads && a.stores <= b.stores;
}

}  // namespace

rules::Prices pricesOf(const cost::Cost& cost) {
  rules::Prices prices;
  for (const cost::Prediction& each : cost.scenarios)
    prices.push_back({each.scenario, static_cast<double>(std::max<int64_t>(each.cycles, 1))});
  return prices;
}

bool isNear(int64_t cycles, int64_t best, int margin) { return cycles * 100 <= best * (100 + margin); }

Ranking rank(const Workbench& bench, std::span<const Planner> planners, const Selection& others, size_t site,
             const Deadline& deadline) {
  Ranker ranker(bench, others, site, deadline);
  std::vector<std::optional<lift::Plan>> plans;
  if (bench.mayStay(site)) plans.emplace_back();
  for (const Planner& planner : planners) std::ranges::move(planner.plans(), std::back_inserter(plans));
  ranker.add(std::move(plans));

  std::vector<std::optional<lift::Plan>> variations;
  for (const Candidate& candidate : ranker.candidates() | std::views::take(kVaried)) {
    if (!candidate.plan) continue;
    for (const Planner& planner : planners)
      std::ranges::move(planner.variations(*candidate.plan), std::back_inserter(variations));
  }
  ranker.add(std::move(variations));
  return std::move(ranker).finish();
}

std::vector<FrontPoint> frontOf(const Ranking& ranking, int chain, const std::optional<lift::Plan>& chosen) {
  const auto same = [](const lift::Piece& a, const lift::Piece& b) {
    return a.posed == b.posed && a.lowering.steps == b.lowering.steps;
  };
  std::vector<FrontPoint> front;
  for (const auto& [plan, cycles] : ranking.candidates) {
    if (!plan || plan->pieces.empty()) continue;
    FrontPoint point = pointOf(*plan);
    point.chain = chain;
    point.cycles = cycles;
    point.chosen = chosen && std::ranges::equal(chosen->pieces, plan->pieces, same);
    if (point.chosen ||
        std::ranges::none_of(front, [&](const FrontPoint& other) { return beats(other, point); }))
      front.push_back(point);
  }
  return front;
}

}  // namespace lanesmith::driver

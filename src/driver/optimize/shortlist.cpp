#include "driver/optimize/shortlist.h"

#include <algorithm>

#include <fmt/format.h>

namespace lanesmith::driver {
namespace {

/// The shares of the time by which searching and ranking must end.
constexpr double kSearchShare = 0.5;
constexpr double kRankShare = 0.65;

constexpr int kRegistersSetAside = 8;

search::Options searchOptions(const Workbench& bench) {
  search::Options options{.deadline = bench.deadline().share(kSearchShare)};
  // A tile uses all the registers it is given, and what was not lifted needs some across it.
  if (bench.isConfined() || !bench.lifted().obstacles.empty())
    options.registers.vectors -= kRegistersSetAside;
  options.progress = [&bench](const search::Progress& at) {
    bench.tell(fmt::format("{} search: depth {}, {} nodes, {} lowerings", at.engine, at.depth, at.nodes,
                           at.lowerings));
  };
  return options;
}

std::optional<lift::Plan> anyPlan(const std::vector<Planner>& planners) {
  for (const Planner& planner : planners) {
    if (std::vector<lift::Plan> plans = planner.plans(); !plans.empty()) return std::move(plans.front());
  }
  return std::nullopt;
}

}  // namespace

Shortlist::Shortlist(const Workbench& bench, search::Searcher searcher)
    : bench_(bench),
      rankDeadline_(bench.deadline().share(kRankShare)),
      solutions_(std::move(searcher), searchOptions(bench)),
      best_(bench.nothing()) {
  for (const auto& [op, reason] : bench.lifted().obstacles)
    leave(*op, fmt::format("`{}` {}", op->name, reason));
  const size_t sites = best_.plans.size();
  for (size_t site = 0; site < sites; ++site) {
    bench.tell(fmt::format("searching chain {} of {}", site + 1, sites));
    search(site);
  }
  if (bench.source().isLogical()) requirePhysical();
  for (size_t site = 0; site < sites; ++site) {
    bench.tell(fmt::format("ranking chain {} of {}", site + 1, sites));
    choose(site);
  }
  considerTidying();
}

void Shortlist::leave(const ir::Op& op, std::string message) {
  const auto isLogical = [&](ir::ValueId value) { return ir::isLogical(bench_.analysis().typeOf(value)); };
  const bool logical =
      std::ranges::any_of(op.operands, isLogical) || std::ranges::any_of(op.results, isLogical);
  if (logical && !blocker_) blocker_ = {op.location, message};
  // One line of the source may have become several ops.
  const bool told =
      !left_.empty() && left_.back().message == message && left_.back().where.str() == op.location.str();
  if (!told) left_.push_back({op.location, std::move(message)});
}

std::vector<Planner> Shortlist::plan(const std::vector<lift::Run>& runs) {
  std::vector<Planner> planners;
  for (const lift::Run& run : runs)
    planners.emplace_back(bench_.analysis(), run, solutions_, bench_.options().proof.overRead);
  return planners;
}

std::optional<Selection> Shortlist::steadier() const {
  std::optional<Selection> selection;
  for (size_t site = 0; site < rankings_.size(); ++site) {
    if (!rankings_[site].steadierPlan) continue;
    if (!selection) selection = best_;
    selection->plans[site] = rankings_[site].steadierPlan;
  }
  return selection;
}

Ranking Shortlist::fallbacks(size_t site) {
  return rank(bench_, plan(bench_.lifted().sites[site].fallbacks), best_, site, bench_.deadline());
}

void Shortlist::search(size_t site) {
  const lift::Site& lifted = bench_.lifted().sites[site];
  std::vector<Planner>& planners = planners_.emplace_back(plan(lifted.runs));
  if (!anyPlan(planners)) planners = plan(lifted.fallbacks);
  for (const Planner& planner : planners) {
    for (const Planner::Tiling& tiling : planner.tilings()) stop_ = std::max(stop_, tiling.result->stop);
  }
  std::optional<lift::Plan> first = anyPlan(planners);
  if (!first) {
    const std::string why = solutions_.refusal();
    leave(*lifted.runs.front().stores.front(),
          "no lowering was found for the chain that ends here" + (why.empty() ? "" : ": " + why));
  }
  // The other sites cannot be costed around one that has no instructions.
  if (!bench_.mayStay(site)) best_.plans[site] = std::move(first);
}

void Shortlist::requirePhysical() const {
  const std::optional<ir::Function> lowered = bench_.assemble({best_.plans, true});
  if (!lowered || !lowered->isLogical()) return;
  if (stop_ == search::Stop::Deadline) throw OutOfTime();
  const Remark why =
      blocker_.value_or(Remark{bench_.source().location, "its vectors do not all go from memory to memory"});
  throw Error(
      why.where,
      fmt::format("cannot lower this kernel: {}. Lower it with the compiler first, and optimize the result",
                  why.message));
}

void Shortlist::choose(size_t site) {
  const Ranking& ranking = rankings_.emplace_back(rank(bench_, planners_[site], best_, site, rankDeadline_));
  if (!ranking.complete) stop_ = search::Stop::Deadline;
  if (!ranking.candidates.empty()) best_.plans[site] = ranking.candidates.front().plan;
}

/// Scopes with no plan may still gain from hoisting, or hold logical code that is dead.
void Shortlist::considerTidying() {
  std::optional<ir::Function> with = bench_.assemble({best_.plans, true});
  std::optional<ir::Function> without = bench_.assemble(best_);
  if (!with || !without) return;
  const auto cycles = [&](ir::Function& function) {
    return bench_.predict(std::move(function), true, rankDeadline_).cycles();
  };
  try {
    best_.tidyAll = without->isLogical() || !isNear(cycles(*without), cycles(*with));
  } catch (const OutOfTime&) {
    stop_ = search::Stop::Deadline;
  }
}

}  // namespace lanesmith::driver

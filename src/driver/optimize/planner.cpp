#include "driver/optimize/planner.h"

#include <algorithm>
#include <ranges>

namespace lanesmith::driver {
namespace {

/// A tile's widest vector fills no more registers than this, unless a single grain does.
constexpr int64_t kWidestTileBytes = 8 * ir::kRegisterBytes;
/// Of a masked tile's front, this many may serve for a whole run.
constexpr size_t kMaskedLowerings = 4;

lift::Piece bestOf(const Planner::Tiling& tiling) { return {tiling.posed, tiling.result->front.front()}; }

}  // namespace

Planner::Planner(const lift::Analysis& analysis, const lift::Run& run, Solutions& solutions, int64_t overRead)
    : run_(run) {
  for (const lift::Cut& cut : cuts()) tilings_.push_back({cut});
  for (const bool reckless : {false, true}) solve(analysis, solutions, overRead, reckless);
  std::erase_if(tilings_, [](const Tiling& tiling) { return tiling.result == nullptr; });
}

void Planner::solve(const lift::Analysis& analysis, Solutions& solutions, int64_t overRead, bool reckless) {
  // The byte search is for the sizes that the kernel itself names, and for when nothing else has a lowering.
  const bool desperate = reckless && plans().empty();
  std::vector<Tiling*> open;
  std::vector<Solutions::Request> requests;
  for (Tiling& tiling : tilings_) {
    if (tiling.hasLowering()) continue;
    tiling.cut.reckless = reckless;
    std::optional<lift::Posed> posed = lift::pose(analysis, run_, tiling.cut, overRead);
    if (!posed) continue;
    tiling.posed = std::make_shared<const lift::Posed>(std::move(*posed));
    const int64_t units = tiling.posed->units;
    const bool named = !tiling.cut.masked && (units == run_.sourceUnits || units == run_.length());
    const bool narrow = units <= std::max(run_.sourceUnits, tilings_.front().cut.grains * run_.grainUnits);
    open.push_back(&tiling);
    requests.push_back({tiling.posed->problem, reckless ? desperate && narrow : named});
  }
  for (size_t i = 0; const search::Result* result : solutions.solve(requests)) open[i++]->result = result;
}

bool Planner::leavesRemainder(int64_t units) const {
  if (const auto length = run_.length()) return *length % units != 0;
  return run_.count || run_.units % units != 0;
}

/// From the size that fills one register with the widest vector, to twice that which fills one with the
/// narrowest; and the source's own.
std::vector<lift::Cut> Planner::cuts() const {
  const auto [most, fewest] = run_.grain.byteRange();
  const int64_t longest = run_.length().value_or(run_.unbounded ? ir::kUnifiedBufferBytes : run_.units);
  const int64_t allGrains = ceilDiv(longest, run_.grainUnits);
  std::set<int64_t> sizes;
  auto grains = static_cast<int64_t>(
      std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(ir::kRegisterBytes / most, 1))));
  do {
    sizes.insert(grains);
    grains *= 2;
  } while (grains / 2 < allGrains && grains * fewest < 4 * ir::kRegisterBytes &&
           grains * most <= kWidestTileBytes);
  const bool needsTail =
      std::ranges::any_of(sizes, [&](int64_t size) { return leavesRemainder(size * run_.grainUnits); });

  std::vector<lift::Cut> cuts;
  for (const int64_t size : sizes) {
    const bool spansTwoRegisters = size > *sizes.begin() && size * fewest > ir::kRegisterBytes;
    if (needsTail && !spansTwoRegisters) cuts.push_back({size, size < allGrains ? size : 0, true});
  }
  for (const int64_t exact : {run_.sourceUnits, run_.length().value_or(0)}) {
    const bool whole = exact > 0 && exact % run_.grainUnits == 0;
    if (whole && exact / run_.grainUnits * most <= kWidestTileBytes) sizes.insert(exact / run_.grainUnits);
  }
  for (const int64_t size : sizes) {
    if (size * run_.grainUnits <= longest) cuts.push_back({size, size < allGrains ? size : 0});
  }
  std::ranges::sort(cuts, {}, [](const lift::Cut& cut) { return std::pair(cut.grains, cut.masked); });
  return cuts;
}

std::vector<std::vector<lift::Piece>> Planner::endings(const lift::Piece& main) const {
  const int64_t units = main.posed->units;
  if (!leavesRemainder(units)) return {{}};
  auto dividing = tilings_ | std::views::filter([&](const Tiling& tiling) {
                    return tiling.hasLowering() && units % tiling.posed->units == 0;
                  });
  std::vector<std::vector<lift::Piece>> endings;
  std::vector<const Tiling*> whole;
  for (const Tiling& tiling : dividing) {
    if (tiling.cut.masked) endings.push_back({bestOf(tiling)});
    if (!tiling.cut.masked && tiling.posed->units < units) whole.push_back(&tiling);
  }
  // Ever narrower whole tiles need a mask only for what the narrowest leaves.
  std::vector<lift::Piece> descending;
  int64_t step = units;
  for (const Tiling* tiling : std::views::reverse(whole)) {
    const int64_t size = tiling->posed->units;
    const auto length = run_.length();
    if (step % size != 0 || (length ? *length % step < size : leavesRemainder(size))) continue;
    descending.push_back(bestOf(*tiling));
    step = size;
    if (!leavesRemainder(step)) break;
  }
  if (descending.empty()) return endings;
  if (leavesRemainder(step)) {
    if (endings.empty() || step % endings.front().front().posed->units != 0) return endings;
    descending.push_back(endings.front().front());
  }
  endings.insert(endings.begin(), std::move(descending));
  return endings;
}

std::vector<lift::Plan> Planner::plans() const {
  std::vector<lift::Plan> plans;
  if (run_.length() == 0) plans.push_back({&run_});
  for (const Tiling& tiling : tilings_) {
    if (!tiling.hasLowering()) continue;
    const std::vector<search::Lowering>& front = tiling.result->front;
    if (tiling.cut.masked) {
      if (!leavesRemainder(tiling.posed->units)) continue;
      for (const search::Lowering& lowering : front | std::views::take(kMaskedLowerings))
        plans.push_back({&run_, {{tiling.posed, lowering}}});
      continue;
    }
    const auto ends = endings(bestOf(tiling));
    if (ends.empty()) continue;
    for (const search::Lowering& lowering : front) {
      std::vector<lift::Piece>& pieces =
          plans.emplace_back(lift::Plan{&run_, {{tiling.posed, lowering}}}).pieces;
      pieces.insert(pieces.end(), ends.front().begin(), ends.front().end());
    }
  }
  return plans;
}

std::vector<lift::Plan> Planner::variations(const lift::Plan& plan) const {
  if (plan.run != &run_ || plan.pieces.size() < 2) return {};
  std::vector<lift::Plan> plans;
  for (std::vector<lift::Piece>& pieces : endings(plan.pieces.front())) {
    pieces.insert(pieces.begin(), plan.pieces.front());
    plans.push_back({&run_, std::move(pieces)});
  }
  plans.erase(plans.begin());
  return plans;
}

}  // namespace lanesmith::driver

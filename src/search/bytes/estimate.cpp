#include "search/bytes/estimate.h"

#include <algorithm>

#include "support/arithmetic.h"

namespace lanesmith::search::bytes {
namespace {

const Move* pointerTo(const std::optional<Move>& move) { return move ? &*move : nullptr; }

unsigned zeroedBits(const MoveSet& moves) {
  unsigned bits = 0;
  for (const Family& family : moves.families())
    if (family.zeroElsewhere && family.variants.size() > 1) bits |= family.guardBits;
  return bits;
}

Repertoire repertoireOf(const Library& library, const Source& source) {
  const int laneBytes = ir::bytes(source.element);
  Repertoire repertoire{.capacity = lanesOf(laneBytes)};
  if (source.isMask) return repertoire;
  const Combiners& combiners = library.combiners(source.element);
  repertoire.shuffles = &library.shuffles(source.element);
  repertoire.merge = pointerTo(combiners.merge);
  repertoire.blend = pointerTo(combiners.blend);
  if (combiners.gather && canComputeIndices(library, laneBytes)) repertoire.gather = &*combiners.gather;
  repertoire.mergeBits = zeroedBits(*repertoire.shuffles);
  if (!source.input) {
    repertoire.mergeBits |= zeroedBits(*source.moves);
    repertoire.capacity = std::min(repertoire.capacity, source.moves->moves().front().sourceLanes);
  }
  return repertoire;
}

}  // namespace

Estimator::Table::Table(const MoveSet* moves, int limit) : rows_(2 + limit / kStep) {
  for (int row = 1; moves != nullptr && row < std::ssize(rows_); ++row)
    rows_[row] = moves->leastFor(std::max(1, (row - 1) * kStep));
}

Estimator::Estimator(const Tile& tile) : tile_(tile) {
  std::optional<Usage> least;
  const auto consider = [&](const Move* move) {
    if (move == nullptr) return;
    if (!least) least = move->usage;
    for (size_t i = 0; i < Usage::kSize; ++i)
      least->counts[i] = std::min(least->counts[i], move->usage.counts[i]);
  };
  const std::vector<int> counts = tile.varyingItems();
  for (const Source& source : tile.sources()) {
    making_.emplace_back(source.moves, counts[making_.size()]);
    const Repertoire& each = repertoires_.emplace_back(repertoireOf(tile.library(), source));
    if (each.shuffles == nullptr) continue;
    for (const Move& move : each.shuffles->moves()) consider(&move);
    for (const Move* move : {each.merge, each.blend, each.gather}) consider(move);
  }
  leastExtra_ = least.value_or(Usage{{1}});
  for (int output = 0; output < std::ssize(tile.problem().outputs); ++output)
    storing_.emplace_back(tile.stores(output), static_cast<int>(tile.output(output).size()));
}

State Estimator::start() const { return {.unmade = tile_.varyingItems()}; }

Goal Estimator::describe(const Lanes& lanes, std::vector<uint8_t>& seen) const {
  Goal goal{.lanes = lanes,
            .source = soleSource(tile_, lanes),
            .firstSource = tile_.item(lanes[lanes.firstItem()]).source};
  for (int lane = 0; lane < lanes.size(); ++lane) {
    if (lanes[lane] < 0 || seen[lanes[lane]] != 0) continue;
    seen[lanes[lane]] = 1;
    const Item& item = tile_.item(lanes[lane]);
    ++goal.distinct;
    goal.depth = std::max(goal.depth, item.depth);
    goal.invariant &= item.invariant;
  }
  for (int lane = 0; lane < lanes.size(); ++lane)
    if (lanes[lane] >= 0) seen[lanes[lane]] = 0;
  if (!goal.invariant) goal.obstacle = obstacleTo(tile_, lanes);
  return goal;
}

Usage Estimator::ownWork(const State& state) const {
  Usage work;
  for (size_t source = 0; source < making_.size(); ++source) work += making_[source][state.unmade[source]];
  for (int output = state.output; output < std::ssize(storing_); ++output)
    work += storing_[output][static_cast<int>(tile_.output(output).size()) -
                             (output == state.output ? state.next : 0)];
  return work;
}

/// The deepest op spreads its items over some number of registers, and each instruction that gathers them
/// into the fewer registers now wanted takes at most one away. If no instruction is to be wasted, every goal
/// must split into full registers that the op makes as they are.
int Estimator::gathering(const State& state, const std::deque<Goal>& goals, const Goal& deepest) const {
  const int capacity = repertoire(deepest).capacity;
  int items = 0;
  int wanted = 0;
  int separately = 0;
  bool isStuck = false;
  for (const GoalId id : state.open) {
    const Goal& goal = goals[id];
    if (goal.depth != deepest.depth) continue;
    if (goal.source != deepest.source) return 0;
    ++wanted;
    items += goal.distinct;
    separately += ceilDiv(goal.distinct, capacity);
    isStuck |= goal.distinct <= capacity && goal.obstacle != Obstacle::None;
  }
  const int made = ceilDiv(std::min(items, state.unmade[*deepest.source]), capacity);
  const bool wastesOne = items == made * capacity && (separately > made || isStuck);
  return made - wanted + (wastesOne ? 1 : 0);
}

Usage Estimator::extraWork(const State& state, const std::deque<Goal>& goals) const {
  int needed = 0;
  int blockedBytes = 0;
  const Goal* deepest = nullptr;
  for (const GoalId id : state.open) {
    const Goal& goal = goals[id];
    if (goal.obstacle != Obstacle::None) needed = 1;
    if (goal.obstacle == Obstacle::Here)
      blockedBytes += goal.distinct * (ir::kRegisterBytes / goal.lanes.size());
    if (deepest == nullptr || goal.depth > deepest->depth) deepest = &goal;
  }
  // An instruction writes at most two registers.
  needed = std::max(needed, ceilDiv(blockedBytes, 2 * ir::kRegisterBytes));

  if (deepest != nullptr && deepest->source && !deepest->invariant && state.output == std::ssize(storing_))
    needed = std::max(needed, gathering(state, goals, *deepest));
  return leastExtra_ * needed;
}

}  // namespace lanesmith::search::bytes

#include "search/bytes/goal.h"

#include <algorithm>

namespace lanesmith::search::bytes {
namespace {

/// Looking further down would cost more than it prunes, and shared operands would be visited again and again.
constexpr int kLookAhead = 4;

bool canLoad(const Tile& tile, const MoveSet& loads, const Lanes& goal) {
  return std::ranges::any_of(loads.moves(), [&](const Move& load) {
    return loadOffset(tile, load, 0, goal) || (load.results > 1 && loadOffset(tile, load, 1, goal));
  });
}

Obstacle obstacleWithin(const Tile& tile, const Lanes& goal, int levels) {
  const std::optional<int> sole = soleSource(tile, goal);
  if (!sole) return Obstacle::Here;
  const Source& source = tile.sources()[*sole];
  if (source.input) {
    const bool found =
        source.moves != nullptr ? canLoad(tile, *source.moves, goal) : inputRegister(tile, goal).has_value();
    return found ? Obstacle::None : Obstacle::Here;
  }
  const auto isClear = [&](const Lanes& operand) {
    return levels == 0 || tile.item(operand[operand.firstItem()]).invariant ||
           obstacleWithin(tile, operand, levels - 1) == Obstacle::None;
  };
  Obstacle least = Obstacle::Here;
  for (const Move& move : source.moves->moves()) {
    const std::optional<std::vector<Lanes>> operands = operandsOf(tile, move, goal);
    if (!operands) continue;
    if (std::ranges::all_of(*operands, isClear)) return Obstacle::None;
    least = Obstacle::Below;
  }
  return least;
}

}  // namespace

int Lanes::firstItem() const {
  int lane = 0;
  while (lane < count_ && items_[lane] < 0) ++lane;
  return lane;
}

bool Lanes::wantsZeros() const { return std::ranges::count(items_, kZeroItem) != 0; }

bool Lanes::implies(const Lanes& other) const {
  if (count_ != other.count_) return false;
  for (int lane = 0; lane < count_; ++lane)
    if (other[lane] != kAnyItem && other[lane] != items_[lane]) return false;
  return true;
}

std::optional<Lanes> Lanes::unitedWith(const Lanes& other) const {
  if (count_ != other.count_) return std::nullopt;
  Lanes both = *this;
  for (int lane = 0; lane < count_; ++lane)
    if (other[lane] != kAnyItem && !both.require(lane, other[lane])) return std::nullopt;
  return both;
}

std::optional<std::array<Lanes, 2>> pullBack(const Move& move, std::array<const Lanes*, 2> results) {
  std::array sources = {Lanes(move.sourceLanes), Lanes(move.sourceLanes)};
  const int laneBits = log2Of(move.sourceLanes);
  const int gaps = move.needsZeroGaps ? move.sourceLanes / move.resultLanes - 1 : 0;
  for (int result = 0; result < move.results; ++result) {
    if (results[result] == nullptr) continue;
    const std::span from(&move.from[static_cast<size_t>(result) * move.resultLanes], move.resultLanes);
    for (int lane = 0; lane < move.resultLanes; ++lane) {
      const ItemId item = (*results[result])[lane];
      if (item == kAnyItem || (item == kZeroItem && from[lane] == Move::kZero)) continue;
      if (from[lane] < 0 || (item == kZeroItem && !move.keepsZero)) return std::nullopt;
      Lanes& source = sources[from[lane] >> laneBits];
      const int at = from[lane] & (move.sourceLanes - 1);
      if (!source.require(at, item)) return std::nullopt;
      for (int gap = 1; gap <= gaps; ++gap) source.set(at + gap, kZeroItem);
    }
  }
  return sources;
}

std::optional<std::vector<Lanes>> operandsOf(const Tile& tile, const Move& move, const Lanes& result) {
  const std::optional<std::array<Lanes, 2>> pulled = pullBack(move, {&result, nullptr});
  if (!pulled) return std::nullopt;
  const Lanes& made = pulled->front();
  std::vector<Lanes> operands(tile.sourceOf(result[result.firstItem()]).vectors, made);
  for (size_t operand = 0; operand < operands.size(); ++operand)
    for (int lane = 0; lane < made.size(); ++lane)
      if (made[lane] >= 0) operands[operand].set(lane, tile.item(made[lane]).operands[operand]);
  return operands;
}

std::optional<int64_t> loadOffset(const Tile& tile, const Move& load, int result, const Lanes& goal) {
  const std::span from(&load.from[static_cast<size_t>(result) * load.resultLanes], load.resultLanes);
  const int first = goal.firstItem();
  if (from[first] < 0) return std::nullopt;
  const Site site = tile.inputSite(goal[first]);
  const int64_t offset = site.offset - load.memory[from[first]];
  if (!tile.canLoad(load, site.port, offset)) return std::nullopt;
  for (int lane = 0; lane < goal.size(); ++lane) {
    const ItemId item = goal[lane];
    const bool met =
        item == kAnyItem || (item == kZeroItem ? from[lane] == Move::kZero
                                               : from[lane] >= 0 && tile.inputSite(item).offset ==
                                                                        offset + load.memory[from[lane]]);
    if (!met) return std::nullopt;
  }
  return offset;
}

std::optional<int> inputRegister(const Tile& tile, const Lanes& goal) {
  const Site first = tile.inputSite(goal[goal.firstItem()]);
  const Port& port = tile.problem().inputs[first.port];
  const auto* registers = std::get_if<Registers>(&port.place);
  if (registers == nullptr) return goal.wantsZeros() ? std::nullopt : std::optional(0);

  const int stride = registers->layout.laneStride;
  for (int lane = 0; lane < goal.size(); ++lane) {
    if (goal[lane] == kAnyItem) continue;
    // A gap is known to be zero only after an element, which the goal shows by wanting that element too.
    const int owner = goal[lane] == kZeroItem && registers->zeroGaps ? lane - lane % stride : lane;
    if (goal[owner] < 0) return std::nullopt;
    const Site site = tile.inputSite(goal[owner]);
    if (site.reg != first.reg || site.offset != int64_t{owner} * ir::bytes(port.element)) return std::nullopt;
  }
  return first.reg;
}

std::optional<int> soleSource(const Tile& tile, const Lanes& goal) {
  const int first = goal.firstItem();
  const int source = tile.item(goal[first]).source;
  for (int lane = first; lane < goal.size(); ++lane)
    if (goal[lane] >= 0 && tile.item(goal[lane]).source != source) return std::nullopt;
  return source;
}

std::optional<std::array<Lanes, 2>> splitByBit(const Lanes& goal, int laneBit) {
  std::array parts = {goal, goal};
  for (int lane = 0; lane < goal.size(); ++lane)
    if (goal[lane] != kAnyItem) parts[1 - (lane >> laneBit & 1)].set(lane, kZeroItem);
  if (parts[0].firstItem() == goal.size() || parts[1].firstItem() == goal.size()) return std::nullopt;
  return parts;
}

Obstacle obstacleTo(const Tile& tile, const Lanes& goal) { return obstacleWithin(tile, goal, kLookAhead); }

}  // namespace lanesmith::search::bytes

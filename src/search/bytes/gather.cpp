#include "search/bytes/gather.h"

#include <algorithm>

namespace lanesmith::search::bytes {
namespace {

/// Where an item's input element is: the one reached through the deepest operands.
struct Anchor {
  int port = 0;
  int reg = 0;
  int64_t element = 0;
  int block = 0;  ///< Elements in 32 bytes.
};

std::optional<Anchor> anchorOf(const Tile& tile, ItemId id) {
  while (!tile.sourceOf(id).input) {
    const auto operands = std::span(tile.item(id).operands).first(tile.sourceOf(id).vectors);
    if (operands.empty()) return std::nullopt;
    id = std::ranges::max(operands, {}, [&](ItemId each) {
      return std::pair(!tile.item(each).invariant, tile.item(each).depth);
    });
  }
  const Site site = tile.inputSite(id);
  const int width = ir::bytes(tile.sourceOf(id).element);
  const bool isStream = tile.sourceOf(id).moves != nullptr;
  return Anchor{site.port, site.reg, site.offset / width,
                (isStream ? kBlockBytes : ir::kRegisterBytes) / width};
}

/// The input elements behind a goal's lanes, as far as one register can hold them in order.
struct Window {
  std::vector<int> elements;  ///< By lane, from an aligned start; -1 for a lane with no item.
  int span = 0;
};

Window windowOf(const Tile& tile, const Lanes& goal) {
  std::optional<Anchor> first;
  std::vector<int64_t> elements;
  int64_t low = 0;
  int64_t high = 0;
  for (int lane = 0; lane < goal.size(); ++lane) {
    if (goal[lane] < 0) {
      elements.push_back(-1);
      continue;
    }
    const std::optional<Anchor> anchor = anchorOf(tile, goal[lane]);
    if (!anchor || (first && (anchor->port != first->port || anchor->reg != first->reg))) break;
    const int64_t start = anchor->element - anchor->element % std::min(anchor->block, goal.size());
    const int64_t newLow = first ? std::min(low, start) : start;
    const int64_t newHigh = std::max(high, anchor->element);
    if (newHigh - newLow >= goal.size()) break;
    std::tie(first, low, high) = std::tuple(anchor, newLow, newHigh);
    elements.push_back(anchor->element);
  }
  Window window{.span = static_cast<int>(high - low + 1)};
  for (const int64_t element : elements)
    window.elements.push_back(element < 0 ? -1 : static_cast<int>(element - low));
  return window;
}

}  // namespace

std::vector<Gather> gathersFor(const Tile& tile, const Lanes& goal) {
  std::vector<Gather> gathers;
  if (goal.wantsZeros()) return gathers;
  const Window window = windowOf(tile, goal);
  if (std::ssize(window.elements) < goal.size()) return gathers;
  // A narrowing op leaves its results at a stride of 2 or 4.
  for (int stride = 1; stride <= 4 && window.span * stride <= goal.size(); stride *= 2) {
    Lanes source(goal.size());
    std::vector<int> wanted = window.elements;
    for (int lane = 0; lane < goal.size(); ++lane)
      if (wanted[lane] >= 0 && !source.require(wanted[lane] *= stride, goal[lane])) return gathers;
    if (source.implies(goal) || obstacleTo(tile, source) == Obstacle::Here) continue;
    if (std::optional<Indices> indices = fitIndices(wanted, goal.firstItem()))
      gathers.push_back({source, std::move(*indices)});
  }
  return gathers;
}

std::optional<int> firstLaneOutOfReach(const Tile& tile, const Lanes& goal) {
  const auto reach = static_cast<int>(windowOf(tile, goal).elements.size());
  return reach > goal.firstItem() && reach < goal.size() ? std::optional(reach) : std::nullopt;
}

}  // namespace lanesmith::search::bytes

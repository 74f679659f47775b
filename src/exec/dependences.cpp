#include "exec/dependences.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace lanesmith::exec {
namespace {

/// Deeper software pipelines are not followed.
constexpr int kLongestDelay = 6;

}  // namespace

Origin Dependences::add(Node node) {
  for (const Origin parent : node.kind == Kind::Plain ? node.parents : std::array<Origin, 2>{}) {
    std::ranges::transform(node.fences, fencesOf(parent), node.fences.begin(), std::ranges::max);
    node.lastLoad = std::max(node.lastLoad, lastLoadOf(parent));
  }
  nodes_.push_back(node);
  return static_cast<Origin>(nodes_.size() - 1);
}

Origin Dependences::load(Origin operands, const Fences& fences, uint64_t serial) {
  return add({{operands, 0}, fences, serial});
}

Origin Dependences::merge(Origin a, Origin b) {
  return a == 0 || b == 0 || a == b ? std::max(a, b) : add({{a, b}});
}

Origin Dependences::carried(const Loop& loop, Origin entry) {
  firstCarried_ = std::min(firstCarried_, static_cast<Origin>(nodes_.size()));
  return add({.parents = {entry, 0}, .kind = Kind::Carried, .loop = &loop});
}

Origin Dependences::carryOn(Origin carried, Origin next) {
  const std::vector<Link> ways = links(next, carried);
  const bool accumulates = std::ranges::any_of(ways, [](const Link& link) { return link.loop == nullptr; });
  Node& node = nodes_[carried];
  node.parents[1] = next;
  node.accumulates = accumulates;
  return add({node.parents, fencesOf(next), lastLoadOf(next), Kind::Exit, accumulates, node.loop});
}

std::vector<Link> Dependences::links(Origin origin, Origin load) const {
  std::vector<Link> found;
  std::set<std::tuple<Origin, const Loop*, int, bool, bool>> seen;
  for (std::vector<std::pair<Origin, Link>> pending{{origin, {}}}; !pending.empty();) {
    const auto [at, link] = pending.back();
    pending.pop_back();
    if (at == load) {
      found.push_back(link);
      if (link.loop == nullptr && firstCarried_ == UINT32_MAX) break;
      continue;
    }
    const Node& node = nodes_[at];
    // An older value can still come from the load, but only round a loop.
    if (at == 0 || (at < load && nodes_[load].kind != Kind::Plain) || (at < load && firstCarried_ > at) ||
        !seen.emplace(at, link.loop, link.delay, link.fromEntry, link.pastExit).second)
      continue;
    const auto& [entry, next] = node.parents;
    if (node.kind == Kind::Plain || (node.kind == Kind::Exit && node.accumulates)) {
      pending.insert(pending.end(), {{entry, link}, {next, link}});
    } else if (node.kind == Kind::Exit) {
      if (link.loop == nullptr) pending.push_back({next, {node.loop, 1, false, true}});
    } else if ((link.loop == nullptr || link.loop == node.loop) && !link.fromEntry) {
      const bool always = node.accumulates && link.loop == nullptr;
      pending.emplace_back(entry, always ? link : Link{node.loop, link.delay, true, link.pastExit});
      if (link.delay < kLongestDelay)
        pending.push_back({next, {node.loop, link.delay + 1, false, link.pastExit}});
    }
  }
  return found;
}

}  // namespace lanesmith::exec

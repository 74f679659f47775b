#include "exec/dependences.h"

#include <algorithm>
#include <unordered_set>

namespace lanesmith::exec {

Origin Dependences::add(Origin a, Origin b, Fences fences) {
  std::ranges::transform(fences, fencesOf(a), fences.begin(), std::ranges::max);
  nodes_.push_back({{a, b}, fences});
  return static_cast<Origin>(nodes_.size() - 1);
}

Origin Dependences::load(Origin operands, const Fences& fences) { return add(operands, 0, fences); }

Origin Dependences::merge(Origin a, Origin b) {
  return a == 0 || b == 0 || a == b ? std::max(a, b) : add(a, b, fencesOf(b));
}

bool Dependences::includes(Origin origin, Origin load) const {
  std::vector<Origin> pending{origin};
  std::unordered_set<Origin> seen;
  while (!pending.empty()) {
    const Origin next = pending.back();
    pending.pop_back();
    if (next == load) return true;
    if (next < load || !seen.insert(next).second) continue;
    pending.insert(pending.end(), nodes_[next].parents.begin(), nodes_[next].parents.end());
  }
  return false;
}

}  // namespace lanesmith::exec

// Which loads each value was computed from.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace lanesmith::exec {

/// Stands for a set of loads. 0 is none.
using Origin = uint32_t;

/// For each kind of access that `mem_bar` tells apart: those before this instruction serial are complete.
using Fences = std::array<uint64_t, 4>;

class Dependences {
 public:
  /// A new load, which starts after `fences` and whose operands come from `operands`.
  [[nodiscard]] Origin load(Origin operands, const Fences& fences);
  [[nodiscard]] Origin merge(Origin a, Origin b);
  [[nodiscard]] bool includes(Origin origin, Origin load) const;
  /// What the loads of `origin` have waited for, and so whatever uses their results.
  [[nodiscard]] const Fences& fencesOf(Origin origin) const { return nodes_[origin].fences; }

 private:
  struct Node {
    std::array<Origin, 2> parents{};
    Fences fences{};
  };

  [[nodiscard]] Origin add(Origin a, Origin b, Fences fences);

  std::vector<Node> nodes_{Node{}};
};

}  // namespace lanesmith::exec

// Which loads each value was computed from.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace lanesmith::exec {

struct Loop;

/// Stands for a set of loads. 0 is none.
using Origin = uint32_t;

/// For each kind of access that `mem_bar` tells apart: those before this instruction serial are complete.
using Fences = std::array<uint64_t, 4>;

/// How a value gets from a load to its user. With no `loop`, it does in every iteration of the loops around
/// both, and from every iteration of the loops around the load alone.
struct Link {
  const Loop* loop = nullptr;
  int delay = 0;           ///< How many iterations of `loop` the value is carried through.
  bool fromEntry = false;  ///< The load comes before the loop.
  bool pastExit = false;   ///< The user comes after it.
};

class Dependences {
 public:
  /// A new load, which starts after `fences` and whose operands come from `operands`.
  [[nodiscard]] Origin load(Origin operands, const Fences& fences, uint64_t serial);
  [[nodiscard]] Origin merge(Origin a, Origin b);

  /// A value that `loop` carries into an iteration, and that comes from `entry` in the first.
  [[nodiscard]] Origin carried(const Loop& loop, Origin entry);
  /// Records that it is carried on from `next`, and gives its origin after the loop.
  [[nodiscard]] Origin carryOn(Origin carried, Origin next);

  /// The ways from `load` to a user of `origin`.
  [[nodiscard]] std::vector<Link> links(Origin origin, Origin load) const;

  /// What the loads of `origin` have waited for, and so whatever uses their results.
  [[nodiscard]] const Fences& fencesOf(Origin origin) const { return nodes_[origin].fences; }
  /// The serial of the last of those loads that waits as a vector load does; 0 if there is none.
  [[nodiscard]] uint64_t lastLoadOf(Origin origin) const { return nodes_[origin].lastLoad; }

 private:
  enum class Kind : uint8_t { Plain, Carried, Exit };

  struct Node {
    std::array<Origin, 2>
        parents{};  ///< Of a carried value: from before the loop, and from the last iteration.
    Fences fences{};
    uint64_t lastLoad = 0;
    Kind kind = Kind::Plain;
    bool accumulates = false;  ///< Each iteration computes this carried value from itself.
    const Loop* loop = nullptr;
  };

  [[nodiscard]] Origin add(Node node);

  std::vector<Node> nodes_{Node{}};
  Origin firstCarried_ = UINT32_MAX;
};

}  // namespace lanesmith::exec

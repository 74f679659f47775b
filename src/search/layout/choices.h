// The ways to make one vector in one layout.
#pragma once

#include <map>
#include <vector>

#include "search/layout/graph.h"

namespace lanesmith::search::layout {

/// A vector that is needed in a layout. A Write is needed in the default one.
struct Demand {
  uint16_t vector = 0;
  Layout layout{};

  auto operator<=>(const Demand&) const = default;
};

struct Choice {
  Demand demand;
  /// It has no family for a Join and for ports in registers, and then only its `source` counts.
  Transition transition;
  bool isShuffle = false;

  [[nodiscard]] Layout operandLayout() const {
    return transition.family != nullptr ? transition.operandLayout() : transition.source;
  }
};

class Choices {
 public:
  Choices(const Tile& tile, const Graph& graph);

  /// By the vector's own load, op or store.
  [[nodiscard]] std::vector<Choice> direct(const Demand& demand) const;
  /// From the same vector in another layout.
  [[nodiscard]] std::vector<Choice> shuffled(const Demand& demand) const;

  [[nodiscard]] Usage usageOf(const Choice& choice) const;
  /// Appends what `choice` needs in turn.
  void appendDemands(const Choice& choice, std::vector<Demand>& demands) const;

  /// The byte offset of the load that brings the element `at`.
  [[nodiscard]] int64_t loadOffset(const Vector& read, const Transition& load, Bits at) const;
  /// How many elements the store at `at` writes; -1 if they are not consecutive ones at its start.
  [[nodiscard]] int storedCount(const Vector& write, const Transition& store, Bits at) const;

 private:
  [[nodiscard]] std::vector<Transition> transitionsOf(const MoveSet& moves, const Vector& vector,
                                                      const Layout& layout) const;
  [[nodiscard]] std::vector<Transition> loads(const Vector& read, const Layout& layout) const;
  [[nodiscard]] std::vector<Transition> stores(const Vector& write) const;
  [[nodiscard]] bool isInInputRegisters(const Vector& read, const Layout& layout) const;
  [[nodiscard]] std::optional<Layout> outputLayout(const Vector& write) const;

  const Tile& tile_;
  const Graph& graph_;
  std::map<int, std::vector<Transition>> stores_;  ///< By Write.
};

}  // namespace lanesmith::search::layout

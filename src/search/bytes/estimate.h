// The counting bounds of the byte search: what a partial program must still spend, whatever it does.
#pragma once

#include <deque>
#include <vector>

#include "search/bytes/goal.h"
#include "search/bytes/plan.h"

namespace lanesmith::search::bytes {

/// A goal, with what the bounds need to know about it.
struct Goal {
  Lanes lanes;
  std::optional<int> source;  ///< If all its items have one.
  int firstSource = 0;
  int depth = 0;  ///< Of its deepest item.
  int distinct = 0;
  bool invariant = true;
  Obstacle obstacle = Obstacle::None;
};

/// A program that is decided from its outputs back to some goals.
struct State {
  /// The next element to store, or register to return.
  int output = 0;
  int next = 0;
  std::vector<GoalId> open;
  /// By source: at least this many of its items are still to be made.
  std::vector<int> unmade;
  Usage usage;
  /// Shuffles of invariants. They cost nothing, but they count towards the depth so that the search ends.
  int hoisted = 0;
};

/// The moves on registers that hold the items of one source.
struct Repertoire {
  const MoveSet* shuffles = nullptr;  ///< Null for a mask.
  const Move* merge = nullptr;
  const Move* blend = nullptr;
  const Move* gather = nullptr;
  /// The lane bits on which some move leaves zeros, so that a merge on them may help.
  unsigned mergeBits = 0;
  /// The most items that one register gets from the source's own instruction.
  int capacity = 0;
};

/// Tables for one tile. Safe to share between threads.
class Estimator {
 public:
  explicit Estimator(const Tile& tile);

  [[nodiscard]] State start() const;
  [[nodiscard]] const Repertoire& repertoire(const Goal& goal) const {
    return repertoires_[goal.firstSource];
  }
  /// `lanes` has an item. `seen` is scratch space, which is left as it was: false for every item.
  [[nodiscard]] Goal describe(const Lanes& lanes, std::vector<uint8_t>& seen) const;

  /// The loads, ops and stores that are still to come.
  [[nodiscard]] Usage ownWork(const State& state) const;
  /// The shuffles and merges that are still to come.
  [[nodiscard]] Usage extraWork(const State& state, const std::deque<Goal>& goals) const;
  /// What any one shuffle or merge takes.
  [[nodiscard]] const Usage& leastExtra() const { return leastExtra_; }

 private:
  /// `MoveSet::leastFor`, tabulated for counts up to a limit.
  class Table {
   public:
    Table(const MoveSet* moves, int limit);
    [[nodiscard]] const Usage& operator[](int count) const {
      return rows_[count <= 0 ? 0 : 1 + count / kStep];
    }

   private:
    static constexpr int kStep = 8;
    std::vector<Usage> rows_;
  };

  [[nodiscard]] int gathering(const State& state, const std::deque<Goal>& goals, const Goal& deepest) const;

  const Tile& tile_;
  std::vector<Repertoire> repertoires_;
  std::vector<Table> making_;   ///< By source.
  std::vector<Table> storing_;  ///< By output.
  Usage leastExtra_;
};

}  // namespace lanesmith::search::bytes

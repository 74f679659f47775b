// One depth-first pass of the byte search. It decides the stores first, then always the deepest open goal, so
// that goals which can share an instruction are open at the same time.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "search/bytes/estimate.h"
#include "search/engine.h"

namespace lanesmith::search::bytes {

/// All that a walk needs to go on from one point.
struct Subtree {
  State state;
  std::deque<Goal> goals;
  std::vector<Decision> plan;
};

/// What a pass looks for.
struct Pass {
  const Tile& tile;
  const Estimator& estimator;
  RegisterCount limits;
  int instructions = 0;
  /// Without them there are so few choices that even a long program is soon found.
  bool usesShuffles = true;
};

class Walk {
 public:
  /// Is told the nodes so far, now and then, and returns whether to go on.
  using Watch = std::function<bool(int64_t)>;

  /// Looks only for what `known` does not rule out.
  Walk(const Pass& pass, const Front<Candidate>& known);

  void search(const Subtree& subtree, Watch watch);
  /// The subtrees one decision further on. A whole program has none, and is added to `found`.
  [[nodiscard]] std::vector<Subtree> split(const Subtree& subtree);

  [[nodiscard]] int64_t nodes() const { return nodes_; }
  /// Whether the limit on instructions cut off anything that might be worth finishing.
  [[nodiscard]] bool wasCutOff() const { return cutOff_; }
  [[nodiscard]] bool wasStopped() const { return stopped_; }
  [[nodiscard]] std::vector<Candidate>& found() { return found_; }

 private:
  void visit(const State& state);
  void finish(const State& state);
  void tryStores(const State& state);
  void tryOutputRegister(const State& state);
  /// Returns whether the goal is met at no cost, so that nothing else need be tried.
  bool tryOwnMoves(const State& state, GoalId id);
  bool tryLoads(const State& state, GoalId id);
  void tryUniting(const State& state, GoalId id);
  void tryShuffles(const State& state, GoalId id);
  void tryCombiners(const State& state, GoalId id);

  /// Makes `decision`, whose operands have these goals, and searches on from there.
  void take(const State& state, Decision decision, std::span<const Lanes> operands);
  void charge(const Decision& decision, State& state) const;
  [[nodiscard]] GoalId need(const Lanes& lanes, State& state);
  [[nodiscard]] bool isLoaded(const Decision& load) const;
  [[nodiscard]] bool isWorthTrying(const State& state, const Usage& rest);

  const Pass& pass_;
  const Tile& tile_;
  Front<Reached> known_;
  std::vector<Candidate> found_;

  std::vector<Subtree>* subtrees_ = nullptr;  ///< While splitting.
  Watch watch_;
  std::deque<Goal> goals_;
  std::vector<Decision> plan_;
  std::vector<uint8_t> seen_;
  int64_t nodes_ = 0;
  bool cutOff_ = false;
  bool stopped_ = false;
};

}  // namespace lanesmith::search::bytes

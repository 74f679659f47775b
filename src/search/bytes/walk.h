// One depth-first pass of the byte search. It decides the stores first, then always the deepest open goal, so
// that goals which can share an instruction are open at the same time.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "search/bytes/estimate.h"
#include "search/engine.h"

namespace lanesmith::search::bytes {

/// A subtree: which alternative to take at each of the first decisions.
using Path = std::vector<int>;

/// What a pass looks for.
struct Pass {
  const Tile& tile;
  const Estimator& estimator;
  RegisterLimits limits;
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

  /// Searches the subtree at `path`.
  void search(const Path& path, Watch watch);
  /// The subtrees one decision below `path`; itself if it is a whole program.
  [[nodiscard]] std::vector<Path> split(const Path& path);

  [[nodiscard]] int64_t nodes() const { return nodes_; }
  /// Whether the limit on instructions cut off anything that might be worth finishing.
  [[nodiscard]] bool wasCutOff() const { return cutOff_; }
  [[nodiscard]] bool wasStopped() const { return stopped_; }
  [[nodiscard]] std::vector<Candidate>& found() { return found_; }

 private:
  /// A state whose alternatives are being tried.
  struct Fork {
    const State& state;
    int alternatives = 0;
  };

  void visit(const State& state);
  void finish(const State& state);
  void tryStores(Fork& fork);
  void tryOutputRegister(Fork& fork);
  /// Returns whether the goal is met at no cost, so that nothing else need be tried.
  bool tryOwnMoves(Fork& fork, GoalId id);
  bool tryLoads(Fork& fork, GoalId id);
  void tryUniting(Fork& fork, GoalId id);
  void tryShuffles(Fork& fork, GoalId id);
  void tryCombiners(Fork& fork, GoalId id);

  /// Makes `decision`, whose operands have these goals, and searches on from there.
  void take(Fork& fork, Decision decision, std::span<const Lanes> operands);
  void charge(const Decision& decision, State& state) const;
  [[nodiscard]] GoalId need(const Lanes& lanes, State& state);
  [[nodiscard]] bool isLoaded(const Decision& load) const;
  [[nodiscard]] bool isWorthTrying(const State& state, const Usage& rest);

  const Pass& pass_;
  const Tile& tile_;
  Front<Reached> known_;
  std::vector<Candidate> found_;

  Path wanted_;
  Path path_;
  std::vector<Path>* subtrees_ = nullptr;  ///< While splitting.
  Watch watch_;
  std::deque<Goal> goals_;
  std::vector<Decision> plan_;
  std::vector<uint8_t> seen_;
  int64_t nodes_ = 0;
  bool cutOff_ = false;
  bool stopped_ = false;
};

}  // namespace lanesmith::search::bytes

#include "search/bytes/search.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "search/bytes/walk.h"

namespace lanesmith::search::bytes {
namespace {

/// A pass that takes more nodes than this is started again, in subtrees.
constexpr int64_t kSmallPass = 256;
/// How finely a pass is cut depends on the nodes left and not on the threads: each subtree prunes with its
/// own finds, so the cut shapes the result.
constexpr int64_t kNodesPerSubtree = 256;
constexpr int64_t kMaxSubtrees = 512;
/// This share of the nodes may go to finding a first lowering.
constexpr int64_t kFirstShare = 4;

/// What a walk did. Other threads read `nodes` while it runs.
struct Outcome {
  std::atomic<int64_t> nodes = 0;
  bool finished = false;
  bool cutOff = false;
  std::vector<Candidate> found;

  void takeFrom(Walk& walk) {
    nodes = walk.nodes();
    finished = !walk.wasStopped();
    cutOff = walk.wasCutOff();
    found = std::move(walk.found());
  }
};

class Deepening {
 public:
  Deepening(const Pass& pass, const Options& options, int64_t budget, Front<Candidate>& front)
      : pass_(pass), options_(options), budget_(budget), front_(front) {}

  Coverage run() {
    const Subtree root{pass_.estimator.start()};
    pass_.instructions = pass_.estimator.ownWork(root.state).instructions();
    for (; pass_.instructions <= options_.byteInstructions; ++pass_.instructions) {
      cutOff_ = false;
      report(coverage_.nodes);
      if (!mayGoOn(++coverage_.nodes) || !(searchIfSmall(root) || searchAll(split(root))))
        return stop(options_.deadline.passed() ? Stop::Deadline : Stop::NodeLimit);
      coverage_.depth = pass_.instructions;
      if (!cutOff_ || (!pass_.usesShuffles && !front_.empty())) return stop(Stop::Exhausted);
    }
    return stop(Stop::LengthLimit);
  }

 private:
  Coverage stop(Stop why) {
    coverage_.stop = why;
    return coverage_;
  }

  [[nodiscard]] bool mayGoOn(int64_t nodes) const { return nodes <= budget_ && !options_.deadline.passed(); }

  void report(int64_t nodes) {
    const std::unique_lock lock(reporting_, std::try_to_lock);
    if (lock && options_.progress)
      options_.progress({"byte", pass_.instructions, nodes, static_cast<int>(front_.items().size())});
  }

  void count(Outcome& outcome) {
    coverage_.nodes += outcome.nodes;
    cutOff_ |= outcome.cutOff;
    for (Candidate& candidate : outcome.found) front_.insert(std::move(candidate));
  }

  /// Returns whether it finished.
  bool searchIfSmall(const Subtree& root) {
    Walk walk(pass_, front_);
    walk.search(root, [](int64_t nodes) { return nodes < kSmallPass; });
    Outcome outcome;
    outcome.takeFrom(walk);
    count(outcome);
    return outcome.finished;
  }

  /// Breadth first, until there are enough.
  std::vector<Subtree> split(const Subtree& root) {
    const int64_t wanted = std::min((budget_ - coverage_.nodes) / kNodesPerSubtree, kMaxSubtrees);
    std::vector<Subtree> subtrees = {root};
    while (!subtrees.empty() && std::ssize(subtrees) < wanted && mayGoOn(coverage_.nodes)) {
      std::vector<std::vector<Subtree>> children(subtrees.size());
      std::vector<Outcome> outcomes(subtrees.size());
      tbb::parallel_for(size_t{0}, subtrees.size(), [&](size_t i) {
        Walk walk(pass_, front_);
        children[i] = walk.split(subtrees[i]);
        outcomes[i].takeFrom(walk);
      });
      subtrees.clear();
      for (std::vector<Subtree>& each : children) std::ranges::move(each, std::back_inserter(subtrees));
      for (Outcome& outcome : outcomes) count(outcome);
    }
    return subtrees;
  }

  /// Subtrees count in order, up to the first whose nodes pass the budget. One gives up only when that is
  /// certain, so the result is that of a single thread. Returns whether all counted.
  bool searchAll(const std::vector<Subtree>& subtrees) {
    std::vector<Outcome> outcomes(subtrees.size());
    std::atomic<size_t> next = 0;
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int) {
      for (size_t i = next++; i < subtrees.size(); i = next++)
        if (!searchOne(subtrees[i], std::span(outcomes).first(i + 1))) return;
    });
    if (options_.deadline.passed()) {
      for (Outcome& outcome : outcomes) count(outcome);
      return false;
    }
    for (Outcome& outcome : outcomes) {
      if (!outcome.finished || coverage_.nodes + outcome.nodes > budget_) {
        coverage_.nodes = std::max(coverage_.nodes, budget_);
        return false;
      }
      count(outcome);
    }
    return true;
  }

  /// `outcomes` ends with this subtree's own. Returns whether it finished.
  bool searchOne(const Subtree& subtree, std::span<Outcome> outcomes) {
    Outcome& own = outcomes.back();
    const auto watch = [&](int64_t nodes) {
      own.nodes = nodes;
      int64_t spent = coverage_.nodes;
      for (const Outcome& outcome : outcomes) spent += outcome.nodes;
      report(spent);
      return mayGoOn(spent);
    };
    if (!watch(0)) return false;
    Walk walk(pass_, front_);
    walk.search(subtree, watch);
    own.takeFrom(walk);
    return own.finished;
  }

  Pass pass_;
  const Options& options_;
  int64_t budget_;
  Front<Candidate>& front_;
  Coverage coverage_;
  bool cutOff_ = false;
  std::mutex reporting_;
};

}  // namespace

Coverage search(const Tile& tile, const Options& options, int64_t nodes, Front<Candidate>& front) {
  if (tile.items().size() > Lanes::kMaxItems) return {Stop::NodeLimit};
  const Estimator estimator(tile);
  Pass pass{tile, estimator, options.registers};
  int64_t spent = 0;
  if (front.empty()) {
    // Any lowering at all, to return if the nodes run out and to prune with if they do not.
    pass.usesShuffles = false;
    spent = Deepening(pass, options, nodes / kFirstShare, front).run().nodes;
    pass.usesShuffles = true;
  }
  Coverage coverage = Deepening(pass, options, nodes - spent, front).run();
  coverage.nodes += spent;
  return coverage;
}

}  // namespace lanesmith::search::bytes

#include "search/bytes/search.h"

#include <atomic>
#include <mutex>
#include <utility>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "search/bytes/walk.h"

namespace lanesmith::search::bytes {
namespace {

/// A pass is cut into about one subtree for this many of the last pass's nodes. The number depends on nothing
/// else, since each subtree prunes with its own finds and so the cut shapes the result.
constexpr int64_t kNodesPerSubtree = 16;
constexpr int64_t kMaxSubtrees = 1024;

struct Outcome {
  std::atomic<int64_t> nodes = 0;
  bool finished = false;
  bool cutOff = false;
  std::vector<Candidate> found;
};

class Deepening {
 public:
  Deepening(const Tile& tile, const Options& options, int64_t nodes, Front<Candidate>& front)
      : options_(options),
        estimator_(tile),
        pass_{tile, estimator_, limitsOf(options)},
        budget_(nodes),
        front_(front) {}

  Coverage run() {
    if (front_.empty()) {
      // Any lowering at all, to return if the nodes run out and to prune with if they do not.
      const int64_t budget = std::exchange(budget_, budget_ / 4);
      pass_.usesShuffles = false;
      deepen();
      budget_ = budget;
      pass_.usesShuffles = true;
      coverage_ = {.nodes = coverage_.nodes};
    }
    deepen();
    return coverage_;
  }

 private:
  void deepen() {
    int64_t lastNodes = 0;
    for (pass_.instructions = estimator_.ownWork(estimator_.start()).instructions();; ++pass_.instructions) {
      if (pass_.instructions > options_.byteInstructions) {
        coverage_.stop = Stop::LengthLimit;
        return;
      }
      const int64_t before = coverage_.nodes++;
      cutOff_ = false;
      report(coverage_.nodes);
      if (!searchAll(subtrees(std::min(lastNodes / kNodesPerSubtree, kMaxSubtrees)))) {
        coverage_.stop = options_.deadline.passed() ? Stop::Deadline : Stop::NodeLimit;
        return;
      }
      coverage_.depth = pass_.instructions;
      if (!cutOff_ || (!pass_.usesShuffles && !front_.empty())) return;
      lastNodes = coverage_.nodes - before;
    }
  }

  void report(int64_t nodes) {
    const std::unique_lock lock(reporting_, std::try_to_lock);
    if (lock && options_.progress)
      options_.progress({"byte", pass_.instructions, nodes, static_cast<int>(front_.items().size())});
  }

  std::vector<Path> subtrees(int64_t wanted) {
    std::vector<Path> paths = {{}};
    while (std::ssize(paths) < wanted && coverage_.nodes <= budget_) {
      std::vector<std::vector<Path>> children(paths.size());
      std::atomic<int64_t> nodes = 0;
      tbb::parallel_for(size_t{0}, paths.size(), [&](size_t i) {
        Walk walk(pass_, front_);
        children[i] = walk.split(paths[i]);
        nodes += walk.nodes();
        if (walk.wasCutOff()) cutOff_ = true;
      });
      coverage_.nodes += nodes;
      std::vector<Path> deeper;
      for (const std::vector<Path>& each : children) deeper.insert(deeper.end(), each.begin(), each.end());
      if (deeper == paths) break;
      paths = std::move(deeper);
    }
    return paths;
  }

  /// Subtrees count in order, up to the first whose nodes pass the budget. One gives up only when that is
  /// certain, so the result is that of a single thread. Returns whether all counted.
  bool searchAll(const std::vector<Path>& paths) {
    std::vector<Outcome> outcomes(paths.size());
    std::atomic<size_t> next = 0;
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int) {
      for (size_t i = next++; i < paths.size(); i = next++)
        if (!searchOne(paths[i], std::span(outcomes).first(i + 1))) return;
    });
    const bool isLate = options_.deadline.passed();
    bool all = !isLate && coverage_.nodes <= budget_;
    for (Outcome& outcome : outcomes) {
      const bool counts = outcome.finished && coverage_.nodes + outcome.nodes <= budget_;
      all &= counts;
      if (!all && !isLate) {
        coverage_.nodes = std::max(coverage_.nodes, budget_);
        break;
      }
      coverage_.nodes += outcome.nodes;
      if (outcome.cutOff) cutOff_ = true;
      for (Candidate& candidate : outcome.found) front_.insert(std::move(candidate));
    }
    return all;
  }

  /// `outcomes` ends with this subtree's own.
  bool searchOne(const Path& path, std::span<Outcome> outcomes) {
    Outcome& own = outcomes.back();
    const auto mayGoOn = [&](int64_t nodes) {
      own.nodes = nodes;
      int64_t spent = coverage_.nodes;
      for (const Outcome& outcome : outcomes) spent += outcome.nodes;
      report(spent);
      return spent <= budget_ && !options_.deadline.passed();
    };
    if (!mayGoOn(0)) return false;
    Walk walk(pass_, front_);
    walk.search(path, mayGoOn);
    own.nodes = walk.nodes();
    own.cutOff = walk.wasCutOff();
    own.found = std::move(walk.found());
    own.finished = !walk.wasStopped();
    return own.finished;
  }

  const Options& options_;
  Estimator estimator_;
  Pass pass_;
  int64_t budget_;
  Front<Candidate>& front_;
  Coverage coverage_;
  std::atomic<bool> cutOff_ = false;
  std::mutex reporting_;
};

}  // namespace

Coverage search(const Tile& tile, const Options& options, int64_t nodes, Front<Candidate>& front) {
  if (tile.items().size() > Lanes::kMaxItems) return {Stop::NodeLimit};
  return Deepening(tile, options, nodes, front).run();
}

}  // namespace lanesmith::search::bytes

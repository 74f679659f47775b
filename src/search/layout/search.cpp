#include "search/layout/search.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <utility>

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include "search/layout/emit.h"
#include "support/hash.h"

namespace lanesmith::search::layout {
namespace {

/// A label has about this many successors, so one step takes at most this share of the nodes left.
constexpr int kBeamShare = 16;
/// The labels that finish a round once the nodes are spent.
constexpr int64_t kLastBeam = 32;
constexpr size_t kGrain = 64;

/// Ascending, without repeats.
using State = std::vector<Demand>;

struct StateHash {
  size_t operator()(const State& state) const {
    uint64_t hash = 0;
    for (const Demand& demand : state) {
      uint64_t slots = demand.vector;
      for (const Slot slot : demand.layout) slots = std::rotl(slots, 7) + slot.code();
      hash = mix(hash, slots);
    }
    return hash;
  }
};

struct Label {
  const State* state = nullptr;
  Usage usage;
  const Label* parent = nullptr;
  Choice choice;  ///< Which led here from the parent.
  size_t serial = 0;
  bool superseded = false;
};

struct Successor {
  State state;
  Label label;
};

class LabelSetting {
 public:
  LabelSetting(const Tile& tile, const Graph& graph, const Options& options, const Effort& effort,
               Front<Candidate>& front)
      : tile_(tile), graph_(graph), options_(options), effort_(effort), choices_(tile, graph), front_(front) {
    const size_t count = graph.vectors.size();
    open_.resize(count + 1);
    settled_.resize(count);
    own_.resize(count);
    rest_.resize(count + 1);
    State writes;
    for (size_t id = count; id-- > 0;) {
      const Vector& vector = graph.vectors[id];
      if (vector.moves != nullptr && !vector.invariant)
        own_[id] = vector.moves->leastFor(static_cast<int>(vector.items.size()));
      rest_[id] = own_[id] + rest_[id + 1];
      if (vector.kind == Vector::Kind::Write) writes.insert(writes.begin(), {static_cast<uint16_t>(id)});
    }
    add({std::move(writes), {}});
  }

  Coverage run() {
    for (int round = 0;; ++round) {
      if (options_.progress)
        options_.progress({"layout", round, coverage_.nodes, static_cast<int>(front_.items().size())});
      bool anySettled = false;
      for (size_t id = 0; id < settled_.size(); ++id) {
        // The first round is tiny, and it nearly always finds a lowering to return.
        if (round > 0 && options_.deadline.passed()) return stop(Stop::Deadline);
        settle(id);
        anySettled |= !settled_[id].empty();
      }
      finish();
      if (!truncated_) coverage_.depth = round;
      if (!anySettled) return stop(truncated_ ? Stop::NodeLimit : Stop::Exhausted);
      if (isSpent() || (effort_.cheapestOnly && !finished_.empty())) return stop(Stop::NodeLimit);
    }
  }

 private:
  Coverage stop(Stop why) {
    coverage_.stop = why;
    return coverage_;
  }

  [[nodiscard]] bool isSpent() const { return coverage_.nodes >= effort_.nodes; }

  /// Shuffles the last round's labels at this vector, then makes the vector for each label that needs it.
  void settle(size_t id) {
    expand(select(std::exchange(settled_[id], {}), id), true);
    while (!open_[id].empty()) {
      const std::vector<const Label*> labels = select(std::exchange(open_[id], {}), id);
      expand(labels, false);
      settled_[id].insert(settled_[id].end(), labels.begin(), labels.end());
    }
  }

  /// The labels that are still worth expanding, or the most promising of them.
  std::vector<const Label*> select(std::vector<const Label*> labels, size_t id) {
    std::erase_if(labels,
                  [&](const Label* l) { return l->superseded || finished_.rulesOut(l->usage + rest_[id]); });

    const auto beam =
        static_cast<size_t>(std::max(kLastBeam, (effort_.nodes - coverage_.nodes) / kBeamShare));
    if (labels.size() > beam) {
      sortByPromise(labels);
      labels.resize(beam);
      truncated_ = true;
    }
    return labels;
  }

  /// A guess at the final usage: a vector that is needed in a second layout is likely to be made a second
  /// time.
  [[nodiscard]] Usage promiseOf(const Label& label) const {
    const State& state = *label.state;
    Usage promise = state.empty() ? label.usage : label.usage + rest_[state.front().vector];
    for (size_t i = 1; i < state.size(); ++i)
      if (state[i].vector == state[i - 1].vector) promise += own_[state[i].vector];
    return promise;
  }

  void sortByPromise(std::vector<const Label*>& labels) const {
    std::vector<std::pair<Usage, const Label*>> promises;
    for (const Label* label : labels) promises.emplace_back(promiseOf(*label), label);
    std::ranges::sort(promises, [](const auto& a, const auto& b) {
      return a.first == b.first ? a.second->serial < b.second->serial : a.first.before(b.first);
    });
    std::ranges::transform(promises, labels.begin(), [](const auto& each) { return each.second; });
  }

  /// Successors are made in parallel and added in order, so that ties fall the same way on any number of
  /// threads.
  void expand(const std::vector<const Label*>& labels, bool byShuffle) {
    std::vector<std::vector<Successor>> successors(labels.size());
    const auto expandRange = [&](const tbb::blocked_range<size_t>& range) {
      for (size_t i = range.begin(); i < range.end(); ++i)
        successors[i] = successorsOf(*labels[i], byShuffle);
    };
    const tbb::blocked_range<size_t> all(0, labels.size(), kGrain);
    if (all.is_divisible())
      tbb::parallel_for(all, expandRange);
    else
      expandRange(all);
    coverage_.nodes += std::ssize(labels);
    for (std::vector<Successor>& batch : successors) {
      coverage_.nodes += std::ssize(batch);
      for (Successor& successor : batch) add(std::move(successor));
    }
  }

  [[nodiscard]] std::vector<Successor> successorsOf(const Label& label, bool byShuffle) const {
    std::vector<Successor> successors;
    const State& state = *label.state;
    const size_t id = state.front().vector;
    for (size_t i = 0; i < state.size() && state[i].vector == id && (byShuffle || i == 0); ++i) {
      for (const Choice& choice : byShuffle ? choices_.shuffled(state[i]) : choices_.direct(state[i])) {
        const Usage usage = label.usage + choices_.usageOf(choice);
        if (finished_.rulesOut(usage + rest_[byShuffle ? id : id + 1])) continue;
        State next = state;
        next.erase(next.begin() + static_cast<ptrdiff_t>(i));
        choices_.appendDemands(choice, next);
        std::ranges::sort(next);
        next.erase(std::unique(next.begin(), next.end()), next.end());
        successors.push_back({std::move(next), {nullptr, usage, &label, choice}});
      }
    }
    return successors;
  }

  [[nodiscard]] bool beats(const Usage& a, const Usage& b) const {
    return effort_.cheapestOnly ? a.counts <= b.counts : a.covers(b);
  }

  void add(Successor successor) {
    auto& [state, rivals] = *states_.try_emplace(std::move(successor.state)).first;
    const Usage& usage = successor.label.usage;
    // A finished label may yet fail for want of registers, so it supersedes none until it is assembled.
    if (!state.empty()) {
      if (std::ranges::any_of(rivals, [&](const Label* rival) { return beats(rival->usage, usage); })) return;
      for (Label* rival : rivals) rival->superseded |= beats(usage, rival->usage);
    }
    Label& label = labels_.emplace_back(successor.label);
    label.state = &state;
    label.serial = labels_.size();
    rivals.push_back(&label);
    open_[state.empty() ? open_.size() - 1 : state.front().vector].push_back(&label);
  }

  void finish() {
    std::vector<const Label*> labels = std::exchange(open_.back(), {});
    sortByPromise(labels);
    for (const Label* last : labels) {
      if (finished_.rulesOut(last->usage)) continue;
      std::vector<Choice> plan;
      for (const Label* label = last; label->parent != nullptr; label = label->parent)
        plan.push_back(label->choice);
      std::ranges::reverse(plan);
      std::optional<Candidate> candidate = assemble(tile_, graph_, choices_, plan).finish(options_.registers);
      if (!candidate) {
        // On its way it may have superseded a label that would have fitted.
        const auto isSlower = [&](const Reached& other) { return other.usage.ticks() > last->usage.ticks(); };
        truncated_ |= std::ranges::all_of(finished_.items(), isSlower);
        continue;
      }
      finished_.insert({last->usage});
      front_.insert(std::move(*candidate));
    }
  }

  const Tile& tile_;
  const Graph& graph_;
  const Options& options_;
  Effort effort_;
  Choices choices_;
  Front<Candidate>& front_;
  /// As the labels count them. Assembly can save more, by dropping padding and sharing equal steps.
  Front<Reached> finished_;

  /// By vector: the least that it takes, and that it and all later vectors take.
  std::vector<Usage> own_;
  std::vector<Usage> rest_;
  std::unordered_map<State, std::vector<Label*>, StateHash> states_;
  std::deque<Label> labels_;
  /// By the first vector of their state; the finished ones come last.
  std::vector<std::vector<const Label*>> open_;
  std::vector<std::vector<const Label*>> settled_;
  Coverage coverage_;
  bool truncated_ = effort_.cheapestOnly;
};

}  // namespace

Coverage search(const Tile& tile, const Graph& graph, const Options& options, const Effort& effort,
                Front<Candidate>& front) {
  return LabelSetting(tile, graph, options, effort, front).run();
}

}  // namespace lanesmith::search::layout

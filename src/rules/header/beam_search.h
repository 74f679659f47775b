// Finds the cheapest combination of ways to do the nodes of a chain.
#pragma once

#include <optional>
#include <tuple>

#include "rules/header/chain.h"

namespace lanesmith::table {

/// Half cycles on each unit. Uses add up, and a loop is as slow as its busiest unit.
struct Use {
  static constexpr std::size_t kMostUnits = 8;
  /// The units overlap, but not perfectly, so all their work counts for this fraction of the busiest's.
  static constexpr int kOverlap = 16;
  std::array<int, kMostUnits> ticks = {};

  void add(const Use& other, int times) {
    for (std::size_t unit = 0; unit < kMostUnits; ++unit) ticks[unit] += other.ticks[unit] * times;
  }
  int score() const {
    int most = 0;
    int sum = 0;
    for (const int busy : ticks) most = std::max(most, busy), sum += busy;
    return kOverlap * most + sum;
  }
  bool isAtMost(const Use& other) const {
    int larger = 0;
    for (std::size_t unit = 0; unit < kMostUnits; ++unit) larger |= ticks[unit] > other.ticks[unit] ? 1 : 0;
    return larger == 0;
  }
};

/// One way to do a node. A layout is its `number`, and `zero` says that its gaps are.
struct Way {
  int input = 0;
  bool needsZero = false;
  int output = 0;
  bool givesZero = false;
  const Rule* rule = nullptr;
  Use use = {};
};

/// Dynamic programming over the nodes. A state is the layouts of the values that are still needed, and keeps
/// the few cheapest ways to reach it of which none is as good as another on every unit.
class BeamSearch {
 public:
  /// For each node: its ways, and the layout rules for its inputs.
  struct Menu {
    std::vector<Way> ways;
    const std::vector<const Way*>* conversions;
  };

  BeamSearch(const Chain& chain, const std::vector<Menu>& menus)
      : chain_(chain), menus_(menus), uses_(2 * chain.nodes.size()), slots_(uses_.size(), -1) {}

  std::optional<Plan> run() {
    for (const Node& node : chain_.nodes) {
      for (const int input : node.inputs) ++uses_[input];
    }
    beam_.emplace_back();
    const std::vector<int> order = depthFirst();
    for (const int node : order) {
      if (!advance(node)) return std::nullopt;
    }
    const Partial& best = *std::min_element(beam_.begin(), beam_.end(), isCheaper);
    std::vector<const Way*> taken(order.size());
    int at = best.trail;
    for (auto node = order.rbegin(); node != order.rend(); ++node, at = trail_[at].first)
      taken[*node] = trail_[at].second;
    return planOf(taken, best.score);
  }

 private:
  static constexpr int kSlotBits = 5;  ///< Twice a layout's number, and 1 for zero gaps.
  static constexpr int kSlots = 64 / kSlotBits;
  static constexpr std::size_t kPerState = 3;
  static constexpr std::size_t kBeam = 32;

  struct Partial {
    std::uint64_t state = 0;
    Use use = {};
    int score = 0;
    int trail = -1;
    const Way* way = nullptr;
  };
  struct Bucket {
    std::uint64_t state;
    std::size_t size;
    std::array<int, kPerState> members;  ///< Positions in `next_`.
  };
  /// By a value's code, and then the layout that is wanted.
  using Conversions = std::array<const Way*, std::size_t{2} * Layout::kCount * Layout::kCount>;

  static bool isCheaper(const Partial& a, const Partial& b) {
    return std::tie(a.score, a.state, a.trail, a.way) < std::tie(b.score, b.state, b.trail, b.way);
  }

  /// Each value is decided just before its first use, so that few are open at once.
  std::vector<int> depthFirst() const {
    std::vector<int> order;
    std::vector<bool> done(chain_.nodes.size());
    for (int root = 0; root < static_cast<int>(done.size()); ++root) {
      if (uses_[2 * root] + uses_[2 * root + 1] > 0) continue;
      for (std::vector<int> path{root}; !path.empty();) {
        const std::vector<int>& inputs = chain_.nodes[path.back()].inputs;
        const auto open =
            std::find_if(inputs.begin(), inputs.end(), [&](int input) { return !done[input / 2]; });
        if (open != inputs.end()) {
          path.push_back(*open / 2);
          continue;
        }
        done[order.emplace_back(path.back())] = true;
        path.pop_back();
      }
    }
    return order;
  }

  Conversions conversionsOf(int node) const {
    Conversions best = {};
    for (const Way* way : *menus_[node].conversions) {
      for (int zero = way->needsZero ? 1 : 0; zero < 2; ++zero) {
        const Way*& entry = best[(2 * way->input + zero) * Layout::kCount + way->output];
        if (entry == nullptr || way->use.score() < entry->use.score()) entry = way;
      }
    }
    return best;
  }

  bool advance(int index) {
    const Node& node = chain_.nodes[index];
    std::vector<std::pair<int, bool>>
        inputs;  // The shift of each one's slot, and whether it can be converted.
    for (auto input = node.inputs.begin(); input != node.inputs.end(); ++input) {
      if (std::find(node.inputs.begin(), input, *input) == input)
        inputs.emplace_back(slots_[*input] * kSlotBits, !chain_.nodes[*input / 2].givesMask());
    }
    std::uint64_t kept = ~std::uint64_t{0};
    for (const int input : node.inputs) {
      if (--uses_[input] > 0) continue;
      kept &= ~(std::uint64_t{31} << (slots_[input] * kSlotBits));
      occupied_[slots_[input]] = false;
    }
    std::uint64_t results = 0;
    for (int value = 2 * index; value < 2 * index + 2; ++value) {
      if (uses_[value] == 0) continue;
      slots_[value] =
          static_cast<int>(std::find(occupied_.begin(), occupied_.end(), false) - occupied_.begin());
      if (slots_[value] == kSlots) return false;
      occupied_[slots_[value]] = true;
      results |= std::uint64_t{1} << (slots_[value] * kSlotBits);
    }

    std::optional<Conversions> conversions;
    unsigned accepted = 0;
    for (const Way& way : menus_[index].ways) accepted |= 1U << way.input;
    for (const Partial& partial : beam_) {
      unsigned present = 0;
      for (const auto& input : inputs) present |= 1U << (partial.state >> input.first & 31) / 2;
      // Converting every input is only worth a try where the node takes none of them as it is.
      const unsigned tried = (present & accepted) != 0 ? present : accepted;
      for (const Way& way : menus_[index].ways) {
        if ((tried >> way.input & 1) == 0) continue;
        const auto code = static_cast<unsigned>(2 * way.output + (way.givesZero ? 1 : 0));
        Partial next{(partial.state & kept) | results * code, partial.use, 0, partial.trail, &way};
        next.use.add(way.use, node.weight);
        const auto canFeed = [&](const std::pair<int, bool>& input) {
          const auto has = static_cast<int>(partial.state >> input.first & 31);
          if (has / 2 == way.input) return !way.needsZero || has % 2 == 1;
          if (!conversions) conversions = conversionsOf(index);
          const Way* conversion = input.second ? (*conversions)[has * Layout::kCount + way.input] : nullptr;
          if (conversion != nullptr) next.use.add(conversion->use, node.weight);
          return conversion != nullptr && (!way.needsZero || conversion->givesZero);
        };
        if (std::all_of(inputs.begin(), inputs.end(), canFeed)) offer(next);
      }
    }
    return settle();
  }

  void offer(Partial& partial) {
    partial.score = partial.use.score();
    auto bucket = std::find_if(buckets_.begin(), buckets_.end(),
                               [&](const Bucket& other) { return other.state == partial.state; });
    if (bucket == buckets_.end()) bucket = buckets_.insert(bucket, {partial.state, 0, {}});
    Partial* worst = nullptr;
    for (std::size_t i = 0; i < bucket->size; ++i) {
      Partial& rival = next_[bucket->members[i]];
      if (rival.score <= partial.score && rival.use.isAtMost(partial.use)) return;
      if (partial.score < rival.score && partial.use.isAtMost(rival.use)) {
        rival = partial;
        return;
      }
      if (worst == nullptr || rival.score > worst->score) worst = &rival;
    }
    if (bucket->size < kPerState) {
      bucket->members[bucket->size++] = static_cast<int>(next_.size());
      next_.push_back(partial);
    } else if (partial.score < worst->score) {
      *worst = partial;
    }
  }

  /// Makes the offers the beam. False if there were none.
  bool settle() {
    if (next_.size() > kBeam) {
      std::sort(next_.begin(), next_.end(), isCheaper);
      next_.resize(kBeam);
    }
    for (Partial& partial : next_) {
      trail_.emplace_back(partial.trail, partial.way);
      partial.trail = static_cast<int>(trail_.size()) - 1;
    }
    beam_.swap(next_);
    next_.clear();
    buckets_.clear();
    return !beam_.empty();
  }

  Plan planOf(const std::vector<const Way*>& taken, int score) {
    Plan plan{{}, score / (2.0 * Use::kOverlap), 0};
    for (const Node& node : chain_.nodes) {
      for (const int input : node.inputs) ++uses_[input];
    }
    const auto registersOf = [&](int value) {
      const Node& node = chain_.nodes[value / 2];
      if (node.givesMask()) return 0;
      return Layout::numbered(taken[value / 2]->output).registers(chain_.lanes, bytesOf(node.instance.to));
    };
    int live = 0;
    for (int index = 0; index < static_cast<int>(taken.size()); ++index) {
      const Way& way = *taken[index];
      Choice choice{Layout::numbered(way.input), Layout::numbered(way.output), way.rule, {}};
      for (const int input : chain_.nodes[index].inputs) {
        const Way& made = *taken[input / 2];
        const int code = 2 * made.output + (made.givesZero ? 1 : 0);
        choice.conversions.push_back(made.output == way.input
                                         ? nullptr
                                         : conversionsOf(index)[code * Layout::kCount + way.input]->rule);
        if (--uses_[input] == 0) live -= registersOf(input);
      }
      for (int value = 2 * index; value < 2 * index + 2; ++value)
        live += uses_[value] > 0 ? registersOf(value) : 0;
      plan.registers = std::max(plan.registers, live);
      plan.choices.push_back(std::move(choice));
    }
    return plan;
  }

  const Chain& chain_;
  const std::vector<Menu>& menus_;
  std::vector<int> uses_;   ///< Of each value, by the nodes still to come.
  std::vector<int> slots_;  ///< Of each value, in a state.
  std::array<bool, kSlots> occupied_ = {};
  std::vector<Partial> beam_;
  std::vector<Partial> next_;
  std::vector<Bucket> buckets_;
  std::vector<std::pair<int, const Way*>> trail_;  ///< Each decision, after the position of the one before.
};

}  // namespace lanesmith::table

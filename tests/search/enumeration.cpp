#include "search/enumeration.h"

#include <algorithm>
#include <deque>
#include <map>

namespace lanesmith::testing {
namespace {

using namespace search;

/// The item, kZeroItem or kAnyItem (for junk) in each lane of a register.
using Contents = std::vector<ItemId>;

constexpr int kAddressStep = 32;

class Enumeration {
 public:
  Enumeration(const Tile& tile, const Deadline& deadline)
      : tile_(tile), deadline_(deadline), users_(tile.items().size(), kAnyItem) {
    for (ItemId id = 0; id < std::ssize(tile.items()); ++id) {
      if (tile.sourceOf(id).input)
        memory_[tile.inputSite(id).offset] = id;
      else
        users_[tile.item(id).operands.front()] = id;
    }
  }

  Enumerated run() {
    while (!extend(result_.ruledOut + 1)) {
      if (deadline_.passed()) return result_;
      ++result_.ruledOut;
    }
    result_.instructions = result_.ruledOut + 1;
    return result_;
  }

 private:
  /// Whether `left` more instructions can finish the program. Stores come last, which loses nothing.
  bool extend(int left) {
    ++result_.programs;
    if (canStore(0, left)) return true;
    if (left <= 1 || deadline_.passed()) return false;
    if (tryLoads(left)) return true;
    const size_t count = registers_.size();
    for (size_t first = 0; first < count; ++first) {
      if (tryOps(registers_[first], left)) return true;
      for (size_t second = 0; second < count; ++second)
        if (tryShuffles(registers_[first], registers_[second], left)) return true;
    }
    return false;
  }

  /// Goes on with `results`, unless none is a new register with an item in it.
  bool push(std::span<const ItemId> results, int lanes, int left) {
    const size_t count = registers_.size();
    for (size_t first = 0; first < results.size(); first += lanes) {
      const Contents contents(results.begin() + first, results.begin() + first + lanes);
      if (std::ranges::max(contents) >= 0 && std::ranges::count(registers_, contents) == 0)
        registers_.push_back(contents);
    }
    const bool found = registers_.size() > count && extend(left - 1);
    registers_.resize(count);
    return found;
  }

  template <typename ItemAt>
  bool push(const Move& move, const ItemAt& itemAt, int left) {
    Contents results;
    for (const int16_t from : move.from)
      results.push_back(from >= 0 ? itemAt(from) : from == Move::kZero ? kZeroItem : kAnyItem);
    return push(results, move.resultLanes, left);
  }

  bool tryLoads(int left) {
    for (const Move& load : tile_.sources().front().moves->moves()) {
      for (int64_t offset = 0; offset <= memory_.rbegin()->first; offset += kAddressStep) {
        const auto itemAt = [&](int element) {
          const auto found = memory_.find(offset + load.memory[element]);
          return found == memory_.end() ? kAnyItem : found->second;
        };
        if (tile_.canLoad(load, 0, offset) && push(load, itemAt, left)) return true;
      }
    }
    return false;
  }

  bool tryOps(const Contents& operand, int left) {
    for (const Source& op : std::span(tile_.sources()).subspan(1)) {
      for (const Move& move : op.moves->moves()) {
        const auto itemAt = [&](int lane) {
          if (operand[lane] < 0) return move.keepsZero ? operand[lane] : kAnyItem;
          const ItemId user = users_[operand[lane]];
          return user >= 0 && &tile_.sourceOf(user) == &op ? user : kAnyItem;
        };
        if (!move.isFree() && move.sourceLanes == std::ssize(operand) && push(move, itemAt, left))
          return true;
      }
    }
    return false;
  }

  bool tryShuffles(const Contents& a, const Contents& b, int left) {
    if (a.size() != b.size()) return false;
    const int lanes = static_cast<int>(a.size());
    for (const Move& move : tile_.library().shuffles(tile_.sourceOf(std::ranges::max(a)).element).moves()) {
      const auto itemAt = [&](int lane) { return lane < lanes ? a[lane] : b[lane - lanes]; };
      if ((move.sources == 2 || &a == &b) && push(move, itemAt, left)) return true;
    }
    Contents merged(lanes);
    std::ranges::transform(a, b, merged.begin(), [](ItemId x, ItemId y) {
      return x == kZeroItem || x == y ? y : y == kZeroItem ? x : kAnyItem;
    });
    return push(merged, lanes, left);
  }

  /// Whether at most `stores` stores write the output from element `first` on.
  [[nodiscard]] bool canStore(int first, int stores) const {
    const std::span wanted = std::span(tile_.output(0)).subspan(first);
    if (wanted.empty() || stores == 0) return wanted.empty();
    return std::ranges::any_of(tile_.stores(0)->moves(), [&](const Move& store) {
      const int count = std::min(store.resultLanes, static_cast<int>(wanted.size()));
      const auto someRegisterServesAs = [&](int source) {
        return std::ranges::any_of(registers_, [&](const Contents& contents) {
          bool serves = std::ssize(contents) == store.sourceLanes;
          for (int i = 0; i < count && serves; ++i)
            serves = store.from[i] / store.sourceLanes != source ||
                     contents[store.from[i] % store.sourceLanes] == wanted[i];
          return serves;
        });
      };
      return someRegisterServesAs(0) && someRegisterServesAs(store.sources - 1) &&
             tile_.canStore(store, 0, tile_.outputSite(0, first).offset, count) &&
             canStore(first + count, stores - 1);
    });
  }

  const Tile& tile_;
  Deadline deadline_;
  std::map<int64_t, ItemId> memory_;
  std::vector<ItemId> users_;
  std::deque<Contents> registers_;
  Enumerated result_;
};

}  // namespace

Enumerated enumerate(const Tile& tile, const Deadline& deadline) { return Enumeration(tile, deadline).run(); }

}  // namespace lanesmith::testing

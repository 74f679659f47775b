// Which barriers order two accesses to one byte.
#include <algorithm>
#include <unordered_set>

#include "analysis/access.h"
#include "ir/barrier.h"
#include "opt/memory.h"
#include "support/sort.h"

namespace lanesmith::opt {
namespace {

using analysis::Access;
using Loops = std::vector<const Statement*>;

bool startsWith(const Loops& loops, const Loops& outer) {
  return outer.size() <= loops.size() && std::equal(outer.begin(), outer.end(), loops.begin());
}

/// Two accesses that may touch one byte, one of them a store.
struct Dependence {
  const Access* first;
  const Access* second;
  const Statement* loop;  ///< `second` is in a later trip of this loop. Null if both are in the same trips.

  [[nodiscard]] ir::AccessGroup earlier() const { return ir::accessGroup(false, first->isStore); }
  [[nodiscard]] ir::AccessGroup later() const { return ir::accessGroup(false, second->isStore); }
};

class BarrierNeeds {
 public:
  explicit BarrierNeeds(Block& block) : block_(block), accesses_(analysis::accessesIn(block)) {
    Loops loops;
    number(block, loops);
    for (const Access& first : accesses_) {
      for (const Access& second : accesses_) {
        if ((first.isStore || second.isStore) && mayAlias(first, second)) findDependences(first, second);
      }
    }
  }

  /// Inner barriers go first, since they cost the most. One that is not needed is left with no `info`.
  bool prune(const LoopNest& nest) {
    sortStably(barriers_, [](const Barrier& each) { return -std::ssize(each.loops); });
    bool changed = false;
    for (Barrier& barrier : barriers_) {
      const ir::Barrier own = ir::barrierOfKind(barrier.statement->info->text("kind"));
      if (!own.isAmongVectors()) continue;
      std::set<std::string> needed;
      for (const Dependence& each : dependences_) {
        if (own.awaits[indexOf(each.earlier())] && separates(barrier, each) &&
            !isOrderedElsewhere(each, barrier))
          needed.emplace(ir::barrierBetween(each.earlier(), each.later()));
      }
      if (needed.empty()) {
        barrier.statement->info = nullptr;
        changed = true;
      } else if (own.isFull() && needed.size() == 1) {
        barrier.statement->info = &barrierOf(nest, *needed.begin());
      }
    }
    return changed;
  }

 private:
  struct Barrier {
    Statement* statement;
    Loops loops;
  };

  void number(Block& block, Loops& loops) {
    for (Statement& statement : block) {
      positions_.emplace(&statement, positions_.size());
      if (statement.is(OpClass::Barrier)) barriers_.push_back({&statement, loops});
      loops.push_back(&statement);
      number(statement.body, loops);
      loops.pop_back();
    }
  }

  [[nodiscard]] bool precedes(const Statement* a, const Statement* b) const {
    return positions_.at(a) < positions_.at(b);
  }

  void findDependences(const Access& first, const Access& second) {
    if (precedes(first.statement, second.statement) && mayOverlap(first, second) && !feeds(first, second))
      dependences_.push_back({&first, &second, nullptr});
    Access a = first;
    Access b = second;
    while (!a.loops.empty() && !b.loops.empty() && a.loops.front() == b.loops.front()) {
      const Statement* loop = a.loops.front();
      a.loops.erase(a.loops.begin());
      b.loops.erase(b.loops.begin());
      const Range distances = dependenceDistances(a, b, *loop->counter);
      if (distances.size() > 0 && distances.high > 0) dependences_.push_back({&first, &second, loop});
    }
  }

  /// A store waits for the loads that its data comes from.
  [[nodiscard]] bool feeds(const Access& load, const Access& store) const {
    if (load.isStore || load.loops != store.loops) return false;
    std::unordered_set<ValueId> derived(load.statement->results.begin(), load.statement->results.end());
    for (const Statement& statement : load.loops.empty() ? block_ : load.loops.back()->body) {
      bool uses = false;
      if (!statement.isLoop()) forEachUse(statement, [&](ValueId value) { uses |= derived.contains(value); });
      if (&statement == store.statement) return uses;
      if (uses) derived.insert(statement.results.begin(), statement.results.end());
    }
    return false;
  }

  [[nodiscard]] bool separates(const Barrier& barrier, const Dependence& dependence) const {
    const bool afterFirst = precedes(dependence.first->statement, barrier.statement);
    const bool beforeSecond = precedes(barrier.statement, dependence.second->statement);
    if (dependence.loop == nullptr) return afterFirst && beforeSecond;
    return std::ranges::count(barrier.loops, dependence.loop) > 0;
  }

  /// Whether the second access stores what it has loaded after `barrier`, in a later trip.
  [[nodiscard]] bool waitsThroughLoad(const Dependence& dependence, const Barrier& barrier) const {
    if (dependence.loop == nullptr || barrier.loops.back() != dependence.loop) return false;
    return dependence.second->isStore && std::ranges::any_of(accesses_, [&](const Access& load) {
             return mayAlias(load, *dependence.first) && feeds(load, *dependence.second);
           });
  }

  /// By a barrier that runs between the two whenever they both run.
  [[nodiscard]] bool isOrderedElsewhere(const Dependence& dependence, const Barrier& barrier) const {
    return std::ranges::any_of(barriers_, [&](const Barrier& other) {
      if (&other == &barrier || other.statement->info == nullptr || !separates(other, dependence))
        return false;
      const std::string_view kind = other.statement->info->text("kind");
      const bool covers = ir::barrierOfKind(kind).orders(dependence.earlier(), dependence.later()) ||
                          other.statement->info == barrier.statement->info ||
                          (kind == "VST_VLD" && waitsThroughLoad(dependence, other));
      return covers && ((precedes(dependence.first->statement, other.statement) &&
                         startsWith(dependence.first->loops, other.loops)) ||
                        (precedes(other.statement, dependence.second->statement) &&
                         startsWith(dependence.second->loops, other.loops)));
    });
  }

  const Block& block_;
  std::vector<Access> accesses_;
  std::vector<Barrier> barriers_;
  std::vector<Dependence> dependences_;
  std::unordered_map<const Statement*, size_t> positions_;
};

void sweep(Block& block) {
  std::erase_if(block, [](const Statement& statement) { return statement.isLoop() && !statement.counter; });
  for (Statement& statement : block) sweep(statement.body);
}

}  // namespace

const OpInfo& barrierOf(const LoopNest& nest, const std::string& kind) {
  return nest.ops->of({"pto.mem_bar", {}, {}, {{"kind", kind}}});
}

bool removeBarriers(LoopNest& nest) {
  if (!hasBarrier(nest.body) || !BarrierNeeds(nest.body).prune(nest)) return false;
  sweep(nest.body);
  return true;
}

}  // namespace lanesmith::opt

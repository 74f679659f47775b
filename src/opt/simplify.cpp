#include "opt/simplify.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "opt/copier.h"
#include "opt/rewriter.h"

namespace lanesmith::opt {
namespace {

/// Between two barriers no store reaches a load, since that would be a hazard. So there a load is as pure as
/// any computation.
class Numbering {
 public:
  explicit Numbering(Loads loads) : loads_(loads) {}

  [[nodiscard]] bool sharedLoads() const { return sharedLoads_; }

  void visit(Block& block) {
    std::vector<Key> added;
    Block kept;
    for (Statement& statement : block) {
      for (Operand& operand : statement.operands) {
        if (auto* value = std::get_if<ValueId>(&operand)) rename(*value);
      }
      if (statement.is(OpClass::Barrier) || hasBarrier(statement.body)) ++epoch_;
      visit(statement.body);
      for (ValueId& next : statement.nexts) rename(next);
      const bool isLoad = onlyLoads(statement) && loads_ == Loads::Share;
      if (isPure(statement) || isLoad) {
        const auto [at, isNew] =
            known_.try_emplace({statement.info, isLoad ? epoch_ : 0, statement.operands}, statement.results);
        if (!isNew) {
          for (size_t i = 0; i < statement.results.size(); ++i)
            replaced_[statement.results[i]] = at->second[i];
          sharedLoads_ |= isLoad;
          continue;
        }
        added.push_back(at->first);
      }
      kept.push_back(std::move(statement));
    }
    for (const Key& key : added) known_.erase(key);
    block = std::move(kept);
  }

 private:
  using Key = std::tuple<const OpInfo*, int, std::vector<Operand>>;

  void rename(ValueId& value) const {
    if (const auto found = replaced_.find(value); found != replaced_.end()) value = found->second;
  }

  Loads loads_;
  int epoch_ = 0;
  bool sharedLoads_ = false;
  std::map<Key, Values> known_;
  std::unordered_map<ValueId, ValueId> replaced_;
};

class Liveness {
 public:
  explicit Liveness(const Block& block) {
    for (size_t known = SIZE_MAX; known != live_.size();) {
      known = live_.size();
      mark(block);
    }
  }

  void sweep(Block& block) const {
    for (Statement& statement : block) {
      sweep(statement.body);
      for (size_t slot = statement.arguments.size(); slot-- > 0;) {
        if (isCarried(statement, slot)) continue;
        const auto drop = [slot](auto& items) { items.erase(items.begin() + static_cast<ptrdiff_t>(slot)); };
        drop(statement.operands);
        drop(statement.arguments);
        drop(statement.nexts);
        drop(statement.results);
      }
    }
    std::erase_if(block, [&](const Statement& each) {
      return each.isLoop() ? each.body.empty() && each.results.empty() : !isNeeded(each);
    });
  }

 private:
  [[nodiscard]] bool isCarried(const Statement& loop, size_t slot) const {
    return live_.contains(loop.results[slot]) || live_.contains(loop.arguments[slot]);
  }

  [[nodiscard]] bool isNeeded(const Statement& statement) const {
    return statement.info->traits().stores || statement.is(OpClass::Barrier) ||
           std::ranges::any_of(statement.results, [&](ValueId result) { return live_.contains(result); });
  }

  void mark(const Block& block) {
    for (auto statement = block.rbegin(); statement != block.rend(); ++statement) {
      for (size_t slot = 0; slot < statement->arguments.size(); ++slot) {
        if (isCarried(*statement, slot)) live_.insert({statement->value(slot), statement->nexts[slot]});
      }
      mark(statement->body);
      if (!statement->isLoop() && isNeeded(*statement))
        forEachUse(*statement, [&](ValueId value) { live_.insert(value); });
    }
  }

  std::unordered_set<ValueId> live_;
};

Values appendAllTrips(Rewriter& rewriter, const Statement& loop) {
  Values carried = initialsOf(loop);
  for (int64_t trip = 0; trip < loop.trips.constant(); ++trip)
    carried = appendTrip(rewriter.nest(), loop, trip, carried, rewriter.block());
  return carried;
}

std::optional<Values> fold(Rewriter& rewriter, const Statement& statement) {
  if (statement.isLoop()) {
    if (statement.trips.range().high <= 0) return initialsOf(statement);
    return statement.trips == 1 ? std::optional(appendAllTrips(rewriter, statement)) : std::nullopt;
  }
  if (!statement.is(OpClass::TailMask)) return std::nullopt;
  const ir::Type& mask = statement.info->form.results.front();
  if (statement.index(0).range().low < analysis::lanesOfMask(mask)) return std::nullopt;
  return Values{rewriter.allLanes(ir::bytes(mask.element))};
}

}  // namespace

bool numberValues(Block& block, Loads loads) {
  Numbering numbering(loads);
  numbering.visit(block);
  return numbering.sharedLoads();
}

void removeDeadCode(Block& block) { Liveness(block).sweep(block); }

void simplify(LoopNest& nest, Loads loads) {
  // The copy of a loop's only trip may have full masks in its turn.
  while (Rewriter::run(nest, fold)) {
  }
  numberValues(nest.body, loads);
  removeDeadCode(nest.body);
}

bool unrollInnerLoops(LoopNest& nest, int limit) {
  return Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& loop) -> std::optional<Values> {
    if (!loop.isLoop() || !loop.trips.isConstant() || depthOf(loop.body) > 0) return std::nullopt;
    const int64_t trips = loop.trips.constant();
    if ((rewriter.depth() == 0 && trips > 2) || trips > limit / std::max(sizeOf(loop.body), 1))
      return std::nullopt;
    return appendAllTrips(rewriter, loop);
  });
}

}  // namespace lanesmith::opt

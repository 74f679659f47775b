#include "search/lift/prepare.h"

#include <algorithm>

#include "search/lift/edges.h"
#include "search/lift/expand.h"
#include "search/lift/rote/masks.h"
#include "search/lift/rote/ops.h"
#include "search/lift/scopes.h"
#include "search/lift/tidy.h"

namespace lanesmith::lift {
namespace {

using Ops = std::set<const ir::Op*>;

std::unique_ptr<Prepared> tidied(const isa::Isa& isa, ir::Function function,
                                 const analysis::ArgumentFacts& arguments) {
  for (ir::Op* scope : scopesOf(function.body)) tidy(isa, function, *scope, Hoist::PureOps);
  return std::make_unique<Prepared>(isa, std::move(function), arguments);
}

/// A logical op whose first result is a vector that something still uses. Lowering an op ends that.
bool givesVector(const Analysis& analysis, const ir::Op& op) {
  return op.isLogical() && !op.results.empty() && isVector(analysis.typeOf(op.results.front())) &&
         analysis.isUsed(op.results.front());
}

bool isAwkward(const Analysis& analysis, const ir::Op& op) {
  if (isPlainAccess(analysis, op)) return !isAligned(analysis, op);
  if (!givesVector(analysis, op) || isReduction(op)) return false;
  if (isIota(op) || isIndexedAccess(op) || isRegrouping(analysis, op)) return true;
  const std::optional<ir::ValueId> mask = maskOperandOf(analysis, op);
  const auto bits = mask ? constantBitsOf(analysis, *mask) : std::nullopt;
  return bits && std::ranges::count(*bits, false) != 0;
}

Ops opsToLowerAtOnce(const Analysis& analysis, Rote rote) {
  Ops ops;
  ir::walk(analysis.function().body, [&](const ir::Op& op) {
    const bool unpacksMask = op.name == kUnpack && analysis.isUsed(op.results.front());
    if (isReduction(op) || unpacksMask || (rote == Rote::Eagerly && isAwkward(analysis, op))) ops.insert(&op);
  });
  return ops;
}

/// Each chain loads its inputs afresh, so one that ends after a store must not need what that overwrote.
Ops overwrittenLoads(const Analysis& analysis) {
  Ops loads;
  std::vector<const ir::Op*> stores;
  ir::walk(analysis.function().body, [&](const ir::Op& end) {
    const bool isStore = end.isLogical() && end.results.empty();
    if (!isStore && end.name != kSplit) return;
    for (const ir::Op* load : cone(analysis, end.operands, kJoin)) {
      const auto intervenes = [&](const ir::Op* store) {
        return analysis.position(*store) > analysis.position(*load) && overwrites(analysis, *store, *load);
      };
      if (isPlainAccess(analysis, *load) && std::ranges::any_of(stores, intervenes)) loads.insert(load);
    }
    if (isStore && isPointer(analysis.typeOf(end.operands[1])) && isScalar(analysis.typeOf(end.operands[2])))
      stores.push_back(&end);
  });
  return loads;
}

/// A table, or a run-time mask that is not the store's own, shows only at the store that it reaches.
Ops culpritsOf(const Analysis& analysis, const ir::Op& obstacle) {
  if (givesVector(analysis, obstacle)) return {&obstacle};
  Ops ops;
  for (const ir::Op* op : cone(analysis, obstacle.operands, kJoin)) {
    const std::optional<ir::ValueId> mask = maskOperandOf(analysis, *op);
    const bool counted = mask && prefixOf(analysis, *mask) && !constantBitsOf(analysis, *mask);
    if (givesVector(analysis, *op) && (counted || isIota(*op) || isRegrouping(analysis, *op))) ops.insert(op);
  }
  if (ops.empty() && obstacle.isLogical() && obstacle.results.empty()) ops.insert(&obstacle);
  return ops;
}

}  // namespace

std::unique_ptr<const Prepared> prepare(const isa::Isa& isa, const ir::Function& function,
                                        const analysis::ArgumentFacts& arguments, Rote rote,
                                        Grouping grouping, Nans nans) {
  LaneOps laneOps(isa, function);
  std::unique_ptr<Prepared> prepared = tidied(isa, expandLogicalOps(function), arguments);
  prepared->confined = grouping == Grouping::StoreByStore;
  const auto lower = [&](const Ops& ops) {
    std::optional<ir::Function> lowered = lowerEdges(prepared->analysis, laneOps, ops, nans);
    if (!lowered) return false;
    prepared = tidied(isa, std::move(*lowered), arguments);
    return prepared->confined = true;
  };
  lower(opsToLowerAtOnce(prepared->analysis, rote));
  for (Ops culprits;; culprits.clear()) {
    prepared->lifted = lift(prepared->analysis, laneOps, grouping);
    for (const Obstacle& obstacle : prepared->lifted.obstacles) {
      const ir::Op& op = *obstacle.op;
      if (op.isLogical() || op.name == kSplit) culprits.merge(culpritsOf(prepared->analysis, op));
    }
    if (prepared->confined) culprits.merge(overwrittenLoads(prepared->analysis));
    if (culprits.empty() || !lower(culprits)) return prepared;
  }
}

bool hasAwkwardOps(const isa::Isa& isa, const ir::Function& function) {
  const Analysis analysis(isa, function);
  return opsToLowerAtOnce(analysis, Rote::Eagerly) != opsToLowerAtOnce(analysis, Rote::AsNeeded);
}

}  // namespace lanesmith::lift

#include "search/lift/tidy.h"

#include <algorithm>
#include <map>
#include <set>

#include "ir/dead_code.h"
#include "ir/op_kind.h"
#include "ir/pressure.h"
#include "ir/views.h"
#include "search/lift/scope_traits.h"

namespace lanesmith::lift {
namespace {

class Mover {
 public:
  Mover(const ir::Function& function, const ScopeTraits& traits) : function_(function), traits_(traits) {}

  /// With `vectors` false, only scalars move.
  void moveCode(ir::Op& scope, std::vector<const ir::Op*> outer, Hoist hoist, bool vectors) {
    vectors_ = vectors;
    hoistFrom(scope.regions.front(), hoist);
    std::map<ir::ValueId, ir::ValueId> replaced;
    merge(scope.regions.front(), std::move(outer), replaced);
  }

 private:
  [[nodiscard]] bool isMovable(const ir::Op& op, bool loads) const {
    const isa::Traits* traits = traits_.of(op);
    if (traits == nullptr || (traits->needsScope && !vectors_) ||
        (traits->readsSpecial && traits_.changesCtrl()))
      return false;
    const bool streams = std::ranges::any_of(
        op.results, [&](ir::ValueId result) { return function_.typeOf(result).is(ir::Type::Kind::Align); });
    if (traits->loads) return loads && traits->needsScope && !traits->stores && !streams;
    return !streams && !traits->stores && !traits->synchronizes && !traits->writesSpecial &&
           !traits->arbitrary;
  }

  void hoistFrom(ir::Region& region, Hoist hoist) const {
    std::vector<ir::Op> ops;
    for (ir::Op& op : region.ops) {
      for (ir::Region& nested : op.regions) hoistFrom(nested, hoist);
      if (ir::isFor(op)) {
        ir::Region& body = op.regions.front();
        // Without a barrier, a store in the loop to what it loads would be a hazard.
        bool loads = hoist == Hoist::LoadsToo;
        ir::walk(body, [&](const ir::Op& inner) { loads &= inner.name != "pto.mem_bar"; });
        std::set<ir::ValueId> varying(body.arguments.begin(), body.arguments.end());
        std::vector<ir::Op> staying;
        for (ir::Op& inner : body.ops) {
          const bool stays =
              !isMovable(inner, loads) || std::ranges::any_of(inner.operands, [&](ir::ValueId operand) {
                return varying.contains(operand);
              });
          if (stays) varying.insert(inner.results.begin(), inner.results.end());
          (stays ? staying : ops).push_back(std::move(inner));
        }
        body.ops = std::move(staying);
      }
      ops.push_back(std::move(op));
    }
    region.ops = std::move(ops);
  }

  [[nodiscard]] bool areEqual(const ir::Op& a, const ir::Op& b) const {
    const auto typeOf = [&](ir::ValueId value) -> const ir::Type& { return function_.typeOf(value); };
    return a.operands == b.operands && a.attributes == b.attributes && a.name == b.name &&
           std::ranges::equal(a.results, b.results, {}, typeOf, typeOf);
  }

  void merge(ir::Region& region, std::vector<const ir::Op*> available,
             std::map<ir::ValueId, ir::ValueId>& replaced) const {
    std::vector<ir::Op> ops;
    ops.reserve(region.ops.size());  // `available` points into it.
    for (ir::Op& op : region.ops) {
      for (ir::ValueId& operand : op.operands) {
        if (const auto found = replaced.find(operand); found != replaced.end()) operand = found->second;
      }
      for (ir::Region& nested : op.regions) merge(nested, available, replaced);
      const bool movable = isMovable(op, false);
      const auto twin = std::ranges::find_if(
          available, [&](const ir::Op* other) { return movable && areEqual(op, *other); });
      if (twin != available.end()) {
        for (size_t i = 0; i < op.results.size(); ++i) replaced[op.results[i]] = (*twin)->results[i];
        continue;
      }
      ops.push_back(std::move(op));
      if (movable) available.push_back(&ops.back());
    }
    region.ops = std::move(ops);
  }

  const ir::Function& function_;
  const ScopeTraits& traits_;
  bool vectors_ = true;
};

/// The constants and pointers that the top of the function has made before `scope`, which it may as well use.
std::vector<const ir::Op*> madeBefore(const ir::Function& function, const ir::Op& scope) {
  std::vector<const ir::Op*> made;
  for (const ir::Op& op : function.body.ops) {
    bool holdsScope = &op == &scope;
    for (const ir::Region& region : op.regions)
      ir::walk(region, [&](const ir::Op& inner) { holdsScope |= &inner == &scope; });
    if (holdsScope) break;
    // An inlined op has no text, and so no name, of its own.
    if (ir::isA(op.name, ir::OpKind::Literal) && !op.location.calledFrom) made.push_back(&op);
  }
  return made;
}

}  // namespace

search::RegisterCount pressureOf(const ir::Function& function, const ir::Op& scope) {
  const ir::Function alone{.values = function.values, .body = scope.regions.front()};
  return {ir::peakPressure(alone, ir::Type::Kind::Register).live,
          ir::peakPressure(alone, ir::Type::Kind::Mask).live};
}

void tidy(const isa::Isa& isa, ir::Function& function, ir::Op& scope, Hoist hoist) {
  const ScopeTraits traits(isa, function, scope);
  removeDeadCode(function, scope.regions.front(), [&](const ir::Op& op) {
    if (!op.regions.empty()) return ir::isWhile(op);
    const isa::Traits* own = traits.of(op);
    return own == nullptr || own->stores || own->synchronizes || own->writesSpecial;
  });
  Mover mover(function, traits);
  const std::vector<const ir::Op*> outer = madeBefore(function, scope);
  ir::Op moved = scope;
  mover.moveCode(moved, outer, hoist, true);
  if (pressureOf(function, moved).fits(search::RegisterCount{})) {
    scope = std::move(moved);
  } else {
    mover.moveCode(scope, outer, hoist, false);
  }
}

}  // namespace lanesmith::lift

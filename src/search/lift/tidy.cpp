#include "search/lift/tidy.h"

#include <algorithm>
#include <ranges>

#include "ir/pressure.h"
#include "search/lift/analysis.h"
#include "search/lift/evaluate.h"

namespace lanesmith::lift {
namespace {

class Tidier {
 public:
  Tidier(const isa::Isa& isa, const ir::Function& function, const ir::Op& scope)
      : function_(function), traits_(function.values.size()), live_(function.values.size()) {
    ir::walk(scope.regions.front(), [&](const ir::Op& op) {
      if (!isInstruction(op)) return;
      const isa::Traits& traits = isa.bind(function, op).traits();
      changesCtrl_ |= traits.writesSpecial;
      if (!op.results.empty()) traits_[op.results.front()] = &traits;
    });
  }

  void removeDeadCode(ir::Op& scope) {
    for (const ir::ValueId result : scope.results) live_[result] = true;
    do {
      grown_ = false;
      mark(scope);
    } while (grown_);
    sweep(scope.regions.front());
  }

  /// With `vectors` false, only scalars move.
  void moveCode(ir::Op& scope, std::vector<const ir::Op*> outer, Hoist hoist, bool vectors) {
    vectors_ = vectors;
    hoistFrom(scope.regions.front(), hoist);
    std::map<ir::ValueId, ir::ValueId> replaced;
    merge(scope.regions.front(), std::move(outer), replaced);
  }

 private:
  [[nodiscard]] const isa::Traits* traitsOf(const ir::Op& op) const {
    return op.results.empty() ? nullptr : traits_[op.results.front()];
  }

  [[nodiscard]] bool isLive(const ir::Op& op) const {
    if (std::ranges::any_of(op.results, [&](ir::ValueId result) { return live_[result]; })) return true;
    if (!op.regions.empty()) {
      return op.name == "scf.while" || std::ranges::any_of(op.regions, [&](const ir::Region& region) {
               return std::ranges::any_of(region.ops, [&](const ir::Op& inner) {
                 return inner.name != "scf.yield" && isLive(inner);
               });
             });
    }
    const isa::Traits* traits = traitsOf(op);
    return traits == nullptr || traits->stores || traits->synchronizes || traits->writesSpecial;
  }

  void need(ir::ValueId value) {
    grown_ |= !live_[value];
    live_[value] = true;
  }

  /// `op` is live. A value that a loop carries lives only if its argument or its result does.
  void mark(const ir::Op& op) {
    const bool isLoop = op.name == "scf.for";
    for (size_t i = 0; i < op.operands.size(); ++i) {
      if (isLoop && i >= 3) {
        const ir::Region& body = op.regions.front();
        if (!live_[op.results[i - 3]] && !live_[body.arguments[i - 2]]) continue;
        need(body.arguments[i - 2]);
        need(body.ops.back().operands[i - 3]);
      }
      need(op.operands[i]);
    }
    for (const ir::Region& region : op.regions) {
      for (const ir::Op& inner : std::views::reverse(region.ops)) {
        if (!(isLoop && inner.name == "scf.yield") && isLive(inner)) mark(inner);
      }
    }
  }

  void dropDeadCarries(ir::Op& loop) const {
    ir::Region& body = loop.regions.front();
    for (auto i = std::ssize(loop.results) - 1; i >= 0; --i) {
      if (live_[body.arguments[static_cast<size_t>(i + 1)]]) continue;
      loop.results.erase(loop.results.begin() + i);
      loop.operands.erase(loop.operands.begin() + i + 3);
      body.arguments.erase(body.arguments.begin() + i + 1);
      body.ops.back().operands.erase(body.ops.back().operands.begin() + i);
      if (loop.results.empty()) body.ops.pop_back();
    }
  }

  void sweep(ir::Region& region) const {
    std::erase_if(region.ops, [&](const ir::Op& op) { return !isLive(op); });
    for (ir::Op& op : region.ops) {
      if (op.name == "scf.for") dropDeadCarries(op);
      for (ir::Region& nested : op.regions) sweep(nested);
    }
  }

  [[nodiscard]] bool isMovable(const ir::Op& op, bool loads) const {
    const isa::Traits* traits = traitsOf(op);
    if (traits == nullptr || (traits->needsScope && !vectors_) || (traits->readsSpecial && changesCtrl_))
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
      if (op.name == "scf.for") {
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
  std::vector<const isa::Traits*> traits_;  ///< By an op's first result.
  std::vector<bool> live_;
  bool grown_ = false;
  bool changesCtrl_ = false;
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
    if ((op.name == "arith.constant" || op.name == "pto.castptr") && !op.location.calledFrom)
      made.push_back(&op);
  }
  return made;
}

}  // namespace

Pressure pressureOf(const ir::Function& function, const ir::Op& scope) {
  const ir::Function alone{.values = function.values, .body = scope.regions.front()};
  return {ir::peakPressure(alone, ir::Type::Kind::Register).live,
          ir::peakPressure(alone, ir::Type::Kind::Mask).live};
}

void tidy(const isa::Isa& isa, ir::Function& function, ir::Op& scope, Hoist hoist) {
  Tidier tidier(isa, function, scope);
  tidier.removeDeadCode(scope);
  const std::vector<const ir::Op*> outer = madeBefore(function, scope);
  ir::Op moved = scope;
  tidier.moveCode(moved, outer, hoist, true);
  if (pressureOf(function, moved).fits(kRegisterFiles)) {
    scope = std::move(moved);
  } else {
    tidier.moveCode(scope, outer, hoist, false);
  }
}

}  // namespace lanesmith::lift

#include "search/lift/dead_code.h"

#include <algorithm>
#include <ranges>

namespace lanesmith::lift {
namespace {

class Liveness {
 public:
  Liveness(const ir::Function& function, const ScopeTraits& traits)
      : traits_(traits), live_(function.values.size()) {}

  void removeDeadCode(ir::Op& scope) {
    for (const ir::ValueId result : scope.results) live_[result] = true;
    do {
      grown_ = false;
      mark(scope);
    } while (grown_);
    sweep(scope.regions.front());
  }

 private:
  [[nodiscard]] bool isLive(const ir::Op& op) const {
    if (std::ranges::any_of(op.results, [&](ir::ValueId result) { return live_[result]; })) return true;
    if (!op.regions.empty()) {
      return op.name == "scf.while" || std::ranges::any_of(op.regions, [&](const ir::Region& region) {
               return std::ranges::any_of(region.ops, [&](const ir::Op& inner) {
                 return inner.name != "scf.yield" && isLive(inner);
               });
             });
    }
    const isa::Traits* traits = traits_.of(op);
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

  const ScopeTraits& traits_;
  std::vector<bool> live_;
  bool grown_ = false;
};

}  // namespace

void removeDeadCode(const ir::Function& function, const ScopeTraits& traits, ir::Op& scope) {
  Liveness(function, traits).removeDeadCode(scope);
}

}  // namespace lanesmith::lift

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "search/lift/tidy.h"

namespace lanesmith::lift {
namespace {

using Live = std::set<ir::ValueId>;

class Liveness {
 public:
  Liveness(const ir::Function& function, const ir::Op& scope) : function_(function) {
    ir::walk(scope.regions.front(), [&](const ir::Op& op) {
      if (op.name == "pto.vbitcast" || op.name == "pto.pbitcast")
        views_[op.results[0]] = storage(op.operands[0]);
    });
    before(scope.regions.front(), {});
  }

  [[nodiscard]] Pressure peak() const { return peak_; }

 private:
  /// A bitcast is another name for the same register.
  [[nodiscard]] ir::ValueId storage(ir::ValueId value) const {
    const auto found = views_.find(value);
    return found == views_.end() ? value : found->second;
  }

  void use(const ir::Op& op, Live& live) const {
    for (const ir::ValueId operand : op.operands) {
      const ir::Type& type = function_.typeOf(operand);
      if (type.is(ir::Type::Kind::Register) || type.is(ir::Type::Kind::Mask)) live.insert(storage(operand));
    }
  }

  /// What a region takes from outside stays live through all of it, since it may run again.
  void capture(const ir::Region& region, Live& live) const {
    ir::walk(region, [&](const ir::Op& op) { use(op, live); });
    for (const ir::ValueId argument : region.arguments) live.erase(argument);
    ir::walk(region, [&](const ir::Op& op) {
      for (const ir::ValueId result : op.results) live.erase(result);
      for (const ir::Region& nested : op.regions) {
        for (const ir::ValueId argument : nested.arguments) live.erase(argument);
      }
    });
  }

  void before(const ir::Region& region, Live live) {
    for (const ir::Op& op : std::views::reverse(region.ops)) {
      for (const ir::ValueId result : op.results) live.erase(result);
      for (const ir::Region& nested : op.regions) capture(nested, live);
      for (const ir::Region& nested : op.regions) before(nested, live);
      use(op, live);
      const auto masks = static_cast<int>(std::ranges::count_if(
          live, [&](ir::ValueId value) { return function_.typeOf(value).is(ir::Type::Kind::Mask); }));
      peak_ = {std::max(peak_.vectors, static_cast<int>(live.size()) - masks), std::max(peak_.masks, masks)};
    }
  }

  const ir::Function& function_;
  std::map<ir::ValueId, ir::ValueId> views_;
  Pressure peak_;
};

}  // namespace

Pressure pressureOf(const ir::Function& function, const ir::Op& scope) {
  return Liveness(function, scope).peak();
}

}  // namespace lanesmith::lift

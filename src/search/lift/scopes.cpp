#include "search/lift/scopes.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "ir/dead_code.h"
#include "ir/views.h"
#include "search/lift/analysis.h"

namespace lanesmith::lift {
namespace {

/// In rising order of what decides for an op with regions.
enum class Role : uint8_t { Scalar, Vector, Outside };

class Encloser {
 public:
  Encloser(const isa::Isa& isa, const ir::Function& function) : isa_(isa), function_(function) {}

  void enclose(ir::Region& region) const {
    std::vector<ir::Op> ops;
    std::vector<ir::Op> stretch;
    for (ir::Op& op : region.ops) {
      const bool ends = op.regions.empty() && !isInstruction(op);
      const Role role = ends ? Role::Outside : roleOf(op);
      if (role == Role::Vector || (role == Role::Scalar && usesAny(op, stretch))) {
        stretch.push_back(std::move(op));
        continue;
      }
      if (role == Role::Outside) close(stretch, std::span(&op, region.ops.data() + region.ops.size()), ops);
      if (role == Role::Outside && !ir::isVectorScope(op)) {
        for (ir::Region& nested : op.regions) enclose(nested);
      }
      ops.push_back(std::move(op));
    }
    close(stretch, {}, ops);
    region.ops = std::move(ops);
  }

 private:
  [[nodiscard]] Role roleOf(const ir::Op& op) const {
    if (ir::isVectorScope(op)) return Role::Outside;
    Role role = Role::Scalar;
    for (const ir::Region& region : op.regions) {
      for (const ir::Op& inner : region.ops) role = std::max(role, roleOf(inner));
    }
    if (!isInstruction(op)) return role;
    const isa::Traits& traits = isa_.bind(function_, op).traits();
    const auto holdsData = [&](ir::ValueId value) { return isData(function_.typeOf(value)); };
    if (op.name == "pto.mem_bar" || traits.needsScope || std::ranges::any_of(op.operands, holdsData) ||
        std::ranges::any_of(op.results, holdsData)) {
      return Role::Vector;
    }
    return traits.loads || traits.stores || traits.synchronizes || traits.writesSpecial ? Role::Outside
                                                                                        : Role::Scalar;
  }

  static bool usesAny(const ir::Op& op, std::span<const ir::Op> makers) {
    const bool direct = std::ranges::any_of(makers, [&](const ir::Op& maker) {
      return std::ranges::find_first_of(op.operands, maker.results) != op.operands.end();
    });
    return direct || std::ranges::any_of(op.regions, [&](const ir::Region& region) {
             return std::ranges::any_of(region.ops,
                                        [&](const ir::Op& inner) { return usesAny(inner, makers); });
           });
  }

  /// A stretch whose values are used later stays bare.
  static void close(std::vector<ir::Op>& stretch, std::span<const ir::Op> later, std::vector<ir::Op>& ops) {
    if (std::ranges::any_of(later, [&](const ir::Op& op) { return usesAny(op, stretch); })) {
      std::ranges::move(stretch, std::back_inserter(ops));
    } else if (!stretch.empty()) {
      ir::Op& scope = ops.emplace_back(ir::Op{.name = "pto.vecscope", .location = stretch.front().location});
      scope.regions.push_back({{}, std::move(stretch)});
    }
    stretch.clear();
  }

  const isa::Isa& isa_;
  const ir::Function& function_;
};

/// A logical mask or constant may be made before the scopes that use it. Each gets a copy of its own.
class Sinker {
 public:
  Sinker(const isa::Isa& isa, ir::Function& function) : isa_(isa), function_(function) {}

  void sink(ir::Region& region) {
    for (ir::Op& op : region.ops) {
      if (isVectorScope(op)) {
        sinkInto(op);
      } else if (op.isLogical() && isa_.bind(function_, op).traits().pure()) {
        for (const ir::ValueId result : op.results) makers_.emplace(result, op);
      } else {
        for (ir::Region& nested : op.regions) sink(nested);
      }
    }
  }

  [[nodiscard]] bool sankAny() const { return sankAny_; }

 private:
  void sinkInto(ir::Op& scope) {
    std::vector<ir::Op> copies;
    std::map<ir::ValueId, ir::ValueId> renamed;
    const std::function<void(ir::Op&)> localize = [&](ir::Op& user) {
      for (ir::ValueId& operand : user.operands) {
        if (!makers_.contains(operand)) continue;
        if (!renamed.contains(operand)) {
          ir::Op copy = makers_.at(operand);
          localize(copy);
          for (ir::ValueId& result : copy.results) {
            const ir::ValueId own = function_.addValue(ir::Type(function_.typeOf(result)));
            renamed[std::exchange(result, own)] = own;
          }
          copies.push_back(std::move(copy));
        }
        operand = renamed.at(operand);
      }
    };
    ir::walk(scope.regions.front(), localize);
    if (copies.empty()) return;
    std::vector<ir::Op>& ops = scope.regions.front().ops;
    ops.insert(ops.begin(), copies.begin(), copies.end());
    // The originals go, so the text around the scope is printed anew.
    scope.span = {};
    sankAny_ = true;
  }

  const isa::Isa& isa_;
  ir::Function& function_;
  std::map<ir::ValueId, ir::Op> makers_;
  bool sankAny_ = false;
};

}  // namespace

ir::Function encloseVectorCode(const isa::Isa& isa, ir::Function function) {
  Sinker sinker(isa, function);
  sinker.sink(function.body);
  if (sinker.sankAny()) {
    removeDeadCode(function, function.body, [&](const ir::Op& op) {
      return !op.isLogical() || !isa.bind(function, op).traits().pure();
    });
  }
  Encloser(isa, function).enclose(function.body);
  return function;
}

}  // namespace lanesmith::lift

#include "cost/hardware_loop.h"

#include <algorithm>

#include "ir/op_kind.h"
#include "ir/views.h"

namespace lanesmith::cost {
namespace {

constexpr int kDeepestNest = 4;

bool isLoop(const ir::Op& op) { return ir::isA(op.name, ir::OpKind::Loop); }

int heightOf(const ir::Op& op) {
  int height = 0;
  for (const ir::Region& region : op.regions) {
    for (const ir::Op& inner : region.ops) height = std::max(height, heightOf(inner));
  }
  return height + (isLoop(op) ? 1 : 0);
}

bool keepsLinear(std::string_view name) {
  return ir::isA(name, ir::OpKind::Additive, ir::OpKind::Scaling) || name == "pto.addptr";
}

bool isCast(std::string_view name) { return ir::isA(name, ir::OpKind::ScalarCast, ir::OpKind::Bitcast); }

std::optional<int64_t> constantOf(const ir::Function& function, ir::ValueId value) {
  std::optional<int64_t> constant;
  ir::walk(function.body, [&](const ir::Op& op) {
    if (op.results.size() == 1 && op.results[0] == value && op.name == "arith.constant")
      constant = op.integer("value");
  });
  return constant;
}

}  // namespace

LoopNest::LoopNest(const ir::Function& function, const ir::Op& outermost) : function_(function) {
  std::unordered_map<ir::ValueId, ir::ValueId> uncast;
  const auto behind = [&](ir::ValueId value) { return uncast.contains(value) ? uncast.at(value) : value; };
  ir::walk(outermost.regions.back(), [&](const ir::Op& op) {
    if (op.operands.size() != 1 || op.results.empty()) return;
    if (isCast(op.name)) uncast[op.results[0]] = behind(op.operands[0]);
    if (op.results.size() == 2 && function.typeOf(op.results[0]).is(ir::Type::Kind::Mask))
      tailCounts_.insert(behind(op.operands[0]));
  });
  study(outermost, 0);
}

LoopNest::Change LoopNest::changeOf(ir::ValueId value) const {
  const auto found = changes_.find(value);
  return found == changes_.end() ? Change{} : found->second;
}

void LoopNest::study(const ir::Op& op, int depth) {
  const auto isNumber = [this](ir::ValueId value) {
    return isScalar(function_.typeOf(value)) || isPointer(function_.typeOf(value));
  };
  const int inner = depth + (isLoop(op) ? 1 : 0);
  for (const ir::Region& region : op.regions) {
    for (const ir::ValueId argument : region.arguments) changes_[argument] = {inner};
    for (const ir::Op& nested : region.ops) {
      study(nested, inner);
      if (nested.results.size() != 1 || !nested.regions.empty() || isCast(nested.name)) continue;
      const Change change = changeOf(nested.results[0]);
      if (change.depth < inner || change.linear) continue;
      // A division by a constant becomes a shift, or a multiplication and a shift.
      const bool emulated =
          ir::isA(nested.name, ir::OpKind::Division) && !constantOf(function_, nested.operands[1]);
      addTo(emulated ? work_[&region].divides : work_[&region].scalars, 1);
    }
  }
  if (std::ranges::none_of(op.results, isNumber)) return;

  // A vector op that also gives a scalar, as `plt` and a post-update do, needs no scalar op for it.
  const bool scalarOnly = op.regions.empty() && std::ranges::all_of(op.results, isNumber) &&
                          std::ranges::all_of(op.operands, isNumber);
  Change change{op.regions.empty() ? 0 : depth, true, &op};
  for (const ir::ValueId operand : op.operands) {
    const Change from = changeOf(operand);
    change.depth = std::max(change.depth, from.depth);
    change.linear &= from.linear || from.depth < depth;
  }
  // `plt` counts down to 0 by itself. This is the closed form of that count.
  const bool countsDown = op.name == "arith.maxsi" && tailCounts_.contains(op.results[0]) &&
                          constantOf(function_, op.operands[1]) == 0;
  change.linear = !scalarOnly || (change.linear && (keepsLinear(op.name) || isCast(op.name) || countsDown));
  if (change.depth == 0) return;
  for (const ir::ValueId result : op.results) changes_[result] = change;
}

bool LoopNest::isBranch(const ir::Op& op) const {
  if (!ir::isIf(op) && op.name != "arith.select") return false;
  const Change condition = changeOf(op.operands[0]);
  if (condition.depth == 0) return false;
  // A choice between the two sides of its own comparison is a minimum or a maximum.
  return ir::isIf(op) || condition.op == nullptr ||
         !std::ranges::is_permutation(condition.op->operands, std::span(op.operands).subspan(1));
}

std::string_view LoopNest::obstacle(const ir::Op& loop) const {
  if (ir::isWhile(loop)) return "it has no trip count";
  if (heightOf(loop) > kDeepestNest) return "more than 4 loops are nested";
  std::string_view obstacle;
  ir::walk(loop.regions[0], [&](const ir::Op& op) {
    if (ir::isWhile(op)) obstacle = "it holds a loop with no trip count";
    if (isBranch(op)) obstacle = "it holds a condition that changes between iterations";
  });
  return obstacle;
}

Control LoopNest::scalarWork(const ir::Region& region) const {
  const auto found = work_.find(&region);
  return found == work_.end() ? Control{} : found->second;
}

}  // namespace lanesmith::cost

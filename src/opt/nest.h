// The names of `analysis` that every transformation uses.
#pragma once

#include "analysis/loop_nest.h"

namespace lanesmith::opt {

using analysis::Atom;
using analysis::Block;
using analysis::Index;
using analysis::LoopNest;
using analysis::OpClass;
using analysis::Operand;
using analysis::OpInfo;
using analysis::Statement;
using ir::ValueId;
using Values = std::vector<ValueId>;

/// Of a loop that no schedule may name.
inline constexpr int64_t kNoLabel = -1;

[[nodiscard]] inline Values initialsOf(const Statement& loop) {
  Values initials;
  for (size_t i = 0; i < loop.operands.size(); ++i) initials.push_back(loop.value(i));
  return initials;
}

/// It has no effect, and gives the same results for the same operands.
[[nodiscard]] inline bool isPure(const Statement& statement) {
  return statement.is(OpClass::LaneWise) || statement.is(OpClass::CrossLane) ||
         statement.is(OpClass::TailMask) || statement.is(OpClass::Scalar);
}

/// It gives the first lane of a register in every lane.
[[nodiscard]] inline bool broadcastsFirstLane(const Statement& statement) {
  return statement.isNamed("pto.vdup") && std::holds_alternative<ValueId>(statement.operands[0]) &&
         statement.info->text("position") != "HIGHEST";
}

/// A load or a gather.
[[nodiscard]] inline bool onlyLoads(const Statement& statement) {
  return statement.is(OpClass::Load) || (statement.is(OpClass::Indexed) && !statement.info->traits().stores);
}

}  // namespace lanesmith::opt

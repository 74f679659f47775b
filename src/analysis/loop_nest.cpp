#include "analysis/loop_nest.h"

#include <algorithm>

#include "support/hash.h"

namespace lanesmith::analysis {

std::optional<ir::ValueId> Statement::mask() const {
  if (isLoop() || info->traits().maskOperand < 0) return std::nullopt;
  return value(info->traits().maskOperand);
}

int sizeOf(const Block& block) {
  int size = 0;
  forEachStatement(block, [&](const Statement& statement) { size += statement.isLoop() ? 0 : 1; });
  return size;
}

int depthOf(const Block& block) {
  int depth = 0;
  for (const Statement& statement : block) {
    if (statement.isLoop()) depth = std::max(depth, 1 + depthOf(statement.body));
  }
  return depth;
}

bool hasBarrier(const Block& block) {
  return std::ranges::any_of(
      block, [](const Statement& each) { return each.is(OpClass::Barrier) || hasBarrier(each.body); });
}

uint64_t hashOf(const Block& block) {
  uint64_t hash = 1;
  for (const Statement& statement : block) {
    hash = mix(hash, statement.isLoop() ? mix(statement.trips.hash(), hashOf(statement.body))
                                        : statement.info->hash);
    for (const Operand& operand : statement.operands) {
      const auto* index = std::get_if<Index>(&operand);
      hash = mix(hash, index != nullptr ? index->hash() : std::get<ir::ValueId>(operand));
    }
    for (const ir::ValueId value : statement.results) hash = mix(hash, value);
    for (const ir::ValueId value : statement.nexts) hash = mix(hash, value);
  }
  return hash;
}

}  // namespace lanesmith::analysis

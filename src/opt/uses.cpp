#include "opt/uses.h"

#include <set>

namespace lanesmith::opt {

Uses::Uses(const Block& block) {
  forEachStatement(block, [&](const Statement& statement) {
    User user;
    if (!statement.isLoop() && statement.info->hidesInactiveLanes) user.hidesUnder = statement.mask();
    if (statement.is(OpClass::LaneWise)) user.laneWiseResults = statement.results;
    for (const Operand& operand : statement.operands) {
      if (const auto* value = std::get_if<ValueId>(&operand)) users_.emplace(*value, user);
    }
    for (const ValueId next : statement.nexts) users_.emplace(next, user);
  });
}

bool Uses::seenOnlyUnder(ValueId value, ValueId mask) const {
  std::set<ValueId> seen{value};
  for (Values pending{value}; !pending.empty();) {
    const auto [first, last] = users_.equal_range(pending.back());
    pending.pop_back();
    for (auto use = first; use != last; ++use) {
      const User& user = use->second;
      if (user.hidesUnder == mask) continue;
      if (user.laneWiseResults.empty()) return false;
      for (const ValueId result : user.laneWiseResults) {
        if (seen.insert(result).second) pending.push_back(result);
      }
    }
  }
  return true;
}

}  // namespace lanesmith::opt

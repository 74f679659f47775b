#pragma once

#include "opt/lane_rule.h"
#include "prove/verify.h"

namespace lanesmith::opt {

/// Proves from the specs that both sides of `rule` give the same lanes of `element`, for all values of its
/// registers and holes. Throws a located `Error` if the machine lacks one of its instructions.
[[nodiscard]] prove::Verdict proveLaneRule(const isa::Isa& isa, const LaneRule& rule, ir::Element element,
                                           const Deadline& deadline = {});

}  // namespace lanesmith::opt

#include "prove/separation.h"

#include <algorithm>
#include <numeric>

#include "prove/ranges.h"
#include "support/arithmetic.h"
#include "term/bounded.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

using term::Term;

/// The loads, or the stores, of one frame.
struct Group {
  exec::Position frame;
  bool isStore = false;
  Term period;  ///< Set if the frame moves with it.
  const ir::Op* op = nullptr;
  std::vector<Range> bytes;  ///< Sorted, and apart.
};

[[noreturn]] void unroll(const ir::Op& op, Term period) {
  throw exec::Undecided{exec::Undecided::Need::Unroll, period, 0, op.location};
}

/// Whether the frame moves with the period by a constant stride. Throws if it moves in any other way.
bool movesSteadily(const exec::Footprint& access) {
  if (access.period.isNone()) return false;
  bool moves = false;
  if (!access.at.isComputed()) {
    const auto isPeriod = [&](const term::Node& node) { return &node == &access.period.node(); };
    for (const auto& [part, stride] : toLinear(access.at.frame).parts) {
      moves |= isPeriod(*part);
      if (findNode(part->operands, isPeriod) != nullptr) unroll(*access.op, access.period);
    }
  }
  if (access.isStore && !moves) unroll(*access.op, access.period);
  return moves;
}

std::vector<Group> groupsOf(std::span<const exec::Outcome* const> outcomes) {
  std::map<std::pair<exec::Position, bool>, Group> groups;
  for (const exec::Outcome* outcome : outcomes) {
    for (const exec::Footprint& access : outcome->footprints) {
      const Term period = movesSteadily(access) ? access.period : Term{};
      // Computed addresses count as one frame, which may be anywhere.
      const exec::Position frame{access.at.buffer, access.at.isComputed() ? term::wide(0) : access.at.frame,
                                 access.at.isComputed()};
      Group& group =
          groups.try_emplace({frame, access.isStore}, Group{frame, access.isStore, period, access.op})
              .first->second;
      group.bytes.push_back({access.at.offset, Wide{access.at.offset} + access.length - 1});
    }
  }
  std::vector<Group> all;
  for (auto& [key, group] : groups) {
    group.bytes = group.frame.offset != 0 ? std::vector{signedRange(64)} : merged(std::move(group.bytes));
    all.push_back(std::move(group));
  }
  return all;
}

/// Whether moving `b` by some multiple of `stride` in `shifts` makes it meet `a`.
bool canMeet(const Group& a, const Group& b, const Range& shifts, Wide stride) {
  constexpr Wide kNoWrap = Wide{1} << 62;
  if (!shifts.within({-kNoWrap, kNoWrap})) return true;
  for (const Range& x : a.bytes) {
    for (const Range& y : b.bytes) {
      const Range meeting = shifts.intersect(x - y);
      if (floorDiv(meeting.high, stride) * stride >= meeting.low) return true;
    }
  }
  return false;
}

Wide strideOf(const term::Linear& linear, Wide known = 0) {
  auto stride = static_cast<uint64_t>(known);
  for (const auto& [node, coefficient] : linear.parts)
    stride = std::gcd(stride, static_cast<uint64_t>(coefficient < 0 ? -Wide{coefficient} : coefficient));
  return stride;
}

bool canMeet(const Group& a, const Group& b) {
  const term::Linear x = toLinear(a.frame.frame);
  const term::Linear y = toLinear(b.frame.frame);
  const bool samePeriod = !a.period.isNone() && a.period == b.period;
  if (a.frame.frame == b.frame.frame) {
    if (!samePeriod) return false;
    const Wide stride = strideOf({{{&a.period.node(), x.coefficient(a.period.node())}}});
    const Range others{stride, stride * rangeOf(a.period).high};
    return canMeet(a, b, others, stride) || canMeet(b, a, others, stride);
  }
  // Each access takes place in every period, so the two must not share the variable that counts them.
  if (samePeriod) {
    return canMeet(a, b, y.range() - x.range(), strideOf(x, strideOf(y)));
  }
  const term::Linear apart = term::Linear(y).add(x, -1);
  return canMeet(a, b, apart.range(), std::max<Wide>(strideOf(apart), 1));
}

}  // namespace

void requireSeparate(std::span<const exec::Outcome* const> outcomes) {
  const auto isPlain = [](const exec::Footprint& access) {
    return access.at.frame.isConstant() && access.period.isNone();
  };
  if (std::ranges::all_of(outcomes, [&](const exec::Outcome* outcome) {
        return std::ranges::all_of(outcome->footprints, isPlain);
      }))
    return;
  const std::vector<Group> groups = groupsOf(outcomes);
  for (const Group& a : groups) {
    for (const Group& b : groups) {
      if (!a.isStore || a.frame.buffer != b.frame.buffer || !canMeet(a, b)) continue;
      const auto moving = std::ranges::find_if_not(groups, &Term::isNone, &Group::period);
      if (moving != groups.end()) unroll(*a.op, moving->period);
      throw exec::Undecided{exec::Undecided::Need::Fewer, a.frame.frame ^ b.frame.frame, 0, a.op->location};
    }
  }
}

}  // namespace lanesmith::prove

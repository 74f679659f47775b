#include "prove/guess/planner.h"

#include <algorithm>
#include <numeric>

#include "prove/guess/atoms.h"
#include "support/arithmetic.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using term::Linear;
using term::Term;
using term::wide;

/// A loop of at most this many trips is run trip by trip, for each number of them.
constexpr Wide kFewTrips = 2;
constexpr Wide kFewTripsOfTail = 8;
/// A copy of at most this many bytes is not taken for a loop.
constexpr Wide kFewBytes = 1 << 10;
/// The trips of one iteration, or outside the iterations, of a loop and of a copy.
constexpr Wide kMostTrips = 1 << 10;
constexpr Wide kMostBytes = 1 << 14;
/// Two loops of one program whose rates are further apart than this do not share a count.
constexpr double kNearRates = 8;
constexpr int64_t kLargestScale = 1 << 24;
/// Deeper in the tree of cases, a branch is followed both ways in one execution.
constexpr int kDeepestBranch = 24;

/// An integer term without its roundings, times `scale`, in whole parameters.
class Slope {
 public:
  Slope(const Trial& trial, const Linear& sum) : trial_(trial), scale(scaleOf(sum)) {
    if (scale <= kLargestScale) add(sum, scale);
  }

 private:
  [[nodiscard]] std::optional<term::Quotient> roundingOf(const term::Node& atom) const {
    return isWrap(trial_.values(), atom) ? std::nullopt : asQuotient(atom);
  }

  [[nodiscard]] int64_t scaleOf(const Linear& sum) const {
    int64_t all = 1;
    for (const auto& [atom, coefficient] : sum.parts) {
      int64_t own = 1;
      if (const auto quotient = roundingOf(*atom))
        own = quotient->divisor * scaleOf(toLinear(quotient->dividend));
      if (const auto part = partOf(*atom)) own = trial_.values().axes()[part->parameter].period;
      all = std::min(std::lcm(all, std::min(own, kLargestScale + 1)), kLargestScale + 1);
    }
    return all;
  }

  void add(const Linear& sum, int64_t factor) {
    for (const auto& [atom, coefficient] : sum.parts) {
      const auto times = [&, own = coefficient](int64_t divisor) {
        return static_cast<int64_t>(Wide{own} * (factor / divisor));
      };
      const std::optional<Part> part = partOf(*atom);
      if (const auto quotient = roundingOf(*atom)) {
        add(toLinear(quotient->dividend), times(quotient->divisor));
      } else if (part && !part->isRemainder) {
        growing.add(toLinear(trial_.integers()[part->parameter]).variablePart(),
                    times(trial_.values().axes()[part->parameter].period));
      } else {
        (part ? remainders : growing).addPart(atom, times(1));
      }
    }
  }

  const Trial& trial_;

 public:
  int64_t scale;
  Linear growing;
  Linear remainders;
};

}  // namespace

Planner::Planner(Trial& trial, const Plan& plan, Refiner& refiner)
    : trial_(trial), plan_(plan), refiner_(refiner) {
  walk(trial.question().function().body, [&](const ir::Op& op) {
    if (!op.regions.empty()) sourceOps_.insert(&op);
  });
}

int64_t Planner::Group::unrollOf(const Member& member) const {
  return static_cast<int64_t>(std::min<Wide>(Wide{member.rise} * period / member.run / times, INT32_MAX));
}

Term Planner::Group::restOf(const Member& member) const {
  return member.trips - count * wide(unrollOf(member));
}

std::pair<Term, Planner::Member> Planner::measure(const ir::Op& op, Term trips) const {
  const Slope slope(trial_, toLinear(trips));
  Linear sum = slope.growing.parts.empty() ? slope.remainders : slope.growing;
  int64_t run = slope.scale;
  if (sum.parts.empty()) {
    refiner_.regroupQuotients(std::array{trips});
    sum = toLinear(trips).variablePart();
    run = 1;
  }
  const auto rise = static_cast<int64_t>(std::min<uint64_t>(sum.content(), INT64_MAX));
  for (auto& [atom, coefficient] : sum.parts) coefficient /= rise;
  const int64_t common = std::gcd(rise, run);
  return {fromLinear(sum), {&op, trips, rise / common, run / common, sourceOps_.contains(&op)}};
}

Planner::Group& Planner::groupFor(Term measure, const Member& member) {
  Group* nearest = nullptr;
  double least = 0;
  for (Group& group : groups_) {
    if (group.measure != measure) continue;
    double apart = kMostTrips;
    bool hasSibling = false;
    for (const Member& other : group.members) {
      if (other.op == member.op && other.trips == member.trips) return group;
      if (other.isCopy() || member.isCopy()) continue;
      apart = std::min(apart, std::max(other.rate() / member.rate(), member.rate() / other.rate()));
      hasSibling |= other.inSource == member.inSource;
    }
    if ((hasSibling && apart > kNearRates) || (nearest != nullptr && apart >= least)) continue;
    nearest = &group;
    least = apart;
  }
  if (nearest == nullptr) nearest = &groups_.emplace_back(Group{measure});
  nearest->members.push_back(member);
  const std::tuple before(nearest->count, nearest->period, nearest->times);
  chooseCount(*nearest);
  if (nearest->members.size() > 1 && before != std::tuple(nearest->count, nearest->period, nearest->times))
    throw Restart{};
  return *nearest;
}

void Planner::chooseCount(Group& group) const {
  const auto leastOf = [&](const Member& member) {
    const auto wanted = plan_.unroll.find(member.op);
    return wanted != plan_.unroll.end() ? wanted->second : 1;
  };
  group.period = 1;
  for (const Member& member : group.members)
    group.period =
        std::min(std::lcm(group.period, cycleOf(member.rise, member.run * leastOf(member))), kLargestScale);
  refiner_.regroup(toLinear(group.measure), group.period);
  group.times = 1;
  int64_t times = 0;
  for (const Member& member : group.members)
    times = std::gcd(times, member.isCopy() ? 1 : group.unrollOf(member) / leastOf(member));
  group.times = std::max<int64_t>(times, 1);
  group.count = floorQuotient(group.measure, group.period) * wide(group.times);
  Wide shift = INT64_MAX;
  for (const Member& member : group.members)
    shift = std::min(
        shift, floorDiv(rangeOf(group.restOf(member)).low, std::max<int64_t>(group.unrollOf(member), 1)));
  // A trip that comes from rounding up has a tail mask, so it runs by itself.
  if (shift > 0) --shift;
  group.count = group.count + wide(plan_.stage == Plan::Stage::Peeled ? shift - 2 : shift);
}

int64_t Planner::headOf(const Group& group, const Member& member) const {
  const auto iterations = [&](const Member& one) {
    return rangeOf(group.restOf(one)).low / group.unrollOf(one);
  };
  if (member.isCopy()) return 0;
  if (plan_.reversed.contains(member.op)) return static_cast<int64_t>(rangeOf(group.restOf(member)).low);
  if (plan_.stage == Plan::Stage::Peeled) return group.unrollOf(member);
  if (plan_.stage != Plan::Stage::SurplusFirst) return 0;
  Wide least = iterations(member);
  for (const Member& other : group.members) least = std::min(least, iterations(other));
  return static_cast<int64_t>(iterations(member) - least) * group.unrollOf(member);
}

bool Planner::hasSurplus() const {
  return std::ranges::any_of(groups_, [](const Group& group) {
    return group.members.size() > 1 && std::ranges::any_of(group.members, [&](const Member& member) {
             return rangeOf(group.restOf(member)).low >= group.unrollOf(member);
           });
  });
}

exec::Partition Planner::divide(const ir::Op& op, Term trips, const exec::Loop* /*outer*/) {
  const bool isCopy = op.regions.empty();
  const exec::Partition none{.count = wide(0)};
  if (const Range known = rangeOf(trips); known.size() == 1 && !isCopy) {
    const int64_t unroll = plan_.unroll.contains(&op) ? plan_.unroll.at(&op) : 1;
    const exec::Partition partition{0, unroll, wide(known.low / unroll)};
    refiner_.note(op, partition);
    return partition;
  }
  refiner_.splitChoices(std::array{trips});
  refiner_.unrollQuotients(std::array{trips});
  const Wide most = rangeOf(trips).high;
  if (isCopy && most <= kFewBytes) return none;
  const bool isTail = Slope(trial_, toLinear(trips)).growing.parts.empty();
  if (most <= (isTail ? kFewTripsOfTail : kFewTrips)) refiner_.bisect(trips);

  const auto [measured, member] = measure(op, trips);
  const Group& group = groupFor(measured, member);
  const int64_t unroll = group.unrollOf(member);
  const Term rest = group.restOf(member);
  const Wide limit = isCopy ? kMostBytes : kMostTrips;
  if (unroll <= 0 || unroll > limit || rangeOf(rest).high > limit) {
    refiner_.note(op, {.count = trips});
    return none;
  }
  refiner_.split(slt(wide(0), group.count));
  if (const Range counts = rangeOf(group.count); counts.high <= 0 || counts.low < 0) {
    if (!isCopy && counts.high <= 0) refiner_.bisect(trips);
    return counts.high <= 0 ? none : exec::Partition{.count = trips};
  }
  if (!isCopy) refiner_.bisect(rest);
  const exec::Partition partition{headOf(group, member), unroll, group.count, plan_.reversed.contains(&op)};
  refiner_.note(op, partition);
  return partition;
}

void Planner::branch(Term condition) {
  refiner_.unrollQuotients(std::array{condition});
  if (trial_.values().depth() > kDeepestBranch) return;
  refiner_.splitChoices(std::array{condition});
  refiner_.splitByLiteral(condition);
  refiner_.split(condition);
}

}  // namespace lanesmith::prove

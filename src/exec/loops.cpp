// Counted loops: trip by trip where the count is known, and as the guide divides them where it is not.
#include <algorithm>

#include <fmt/format.h>

#include "exec/interpreter.h"
#include "exec/summary.h"
#include "ir/views.h"
#include "support/limits.h"
#include "term/bounded.h"

namespace lanesmith::exec {

using term::Term;
using term::wide;

void Interpreter::limitTrips(const Step& step, Wide trips) const {
  if (trips * enclosingTrips_ <= limits::kLoopTrips) return;
  throw LimitExceeded(step.op->location, fmt::format("this loop's body runs more than the limit of {} times",
                                                     limits::kLoopTrips));
}

void Interpreter::iterate(const Step& step, Term first, Wide trips) {
  if (trips <= 0) return;
  const ir::ForOp loop(*step.op);
  const Term lower = scalar(loop.lower());
  const Term stride = scalar(loop.step());
  const int64_t enclosing = enclosingTrips_;
  const bool tooLong = trips * enclosing > limits::kLoopTrips;
  enclosingTrips_ = static_cast<int64_t>(std::min<Wide>(trips * enclosing, limits::kLoopTrips + 1));
  // A nest of too many trips gets a little work, in which it may leave memory and so end.
  constexpr int64_t kProbeWork = int64_t{1} << 23;
  const bool probes = tooLong && enclosing <= limits::kLoopTrips;
  if (probes) probeEnd_ = core_.work() + kProbeWork;
  for (int64_t trip = 0; trip < trips; ++trip) {
    if (tooLong && (setting_.ignoreFaults || core_.work() > probeEnd_)) limitTrips(step, 1);
    slots_[loop.induction()].value.terms = {lower + stride * extract(first + wide(trip), 0, lower.width())};
    runRegion(step, 0);
    forward(step.blocks[0].yielded, loop.arguments());
  }
  if (probes) limitTrips(step, 1);
  enclosingTrips_ = enclosing;
}

void Interpreter::runPartition(const Step& step, Term trips) {
  const ir::ForOp loop(*step.op);
  const auto [partition, rest] = core_.divide(trips);
  const Wide tail = core_.concrete(rest);
  const Term head = wide(partition.head);
  const int64_t unroll = partition.unroll;
  iterate(step, wide(0), partition.head);
  runWhere(slt(wide(0), partition.count), loop.arguments(), [&, whole = partition] {
    if (rangeOf(whole.count).high == 1) return iterate(step, head, unroll);
    std::vector<CarriedValue> values;
    for (const ir::ValueId value : loop.arguments())
      values.push_back({&slots_[value], function_.typeOf(value), program_.steers(value)});
    summarise(core_, setting_, *step.op, whole, values, followsData_,
              [&](Term index) { iterate(step, head + index * wide(unroll), unroll); });
  });
  iterate(step, head + partition.count * wide(unroll), tail);
}

void Interpreter::runFor(const Step& step) {
  const ir::ForOp loop(*step.op);
  const Term from = sext(scalar(loop.lower()), 64);
  const Term to = sext(scalar(loop.upper()), 64);
  const Term by = sext(scalar(loop.step()), 64);
  forward(loop.initials(), loop.arguments());
  core_.use(std::array{from, to, by});
  core_.require(~slt(from, to) | slt(wide(0), by), "its step is not positive");
  // A search for faults has no second program to keep in step with, so it may summarise any long loop.
  const auto runKnown = [&](Wide trips) {
    constexpr Wide kLong = 64;
    constexpr Wide kLongNest = 1024;
    const bool summarises = setting_.guide != nullptr && setting_.keepGoing && trips > kLong &&
                            trips * enclosingTrips_ > kLongNest && trips <= INT64_MAX;
    summarises ? runPartition(step, wide(trips)) : iterate(step, wide(0), trips);
  };
  runWhere(slt(from, to) & slt(wide(0), by), loop.arguments(), [&] {
    if (from.isConstant() && to.isConstant() && by.isConstant())
      return runKnown(Wide{udiv(to - from - wide(1), by).value()} + 1);
    if ((rangeOf(to) - rangeOf(from)).high > INT64_MAX) {
      for (const Term far :
           {slt(from, wide(0)), slt(from, wide(INT64_MIN / 2)), slt(wide(INT64_MAX / 2), to)}) {
        if (!far.isConstant()) core_.undecided(far);
      }
      core_.undecided(from.isConstant() ? to : from);
    }
    const auto atLeast = [](Term value, int64_t least) {
      return ite(slt(value, wide(least)), wide(least), value);
    };
    const Term trips = udiv(atLeast(to - from, 1) - wide(1), atLeast(by, 1)) + wide(1);
    const Range range = rangeOf(trips);
    range.size() == 1 ? runKnown(range.low) : runPartition(step, trips);
  });
  forward(loop.arguments(), step.op->results);
}

}  // namespace lanesmith::exec

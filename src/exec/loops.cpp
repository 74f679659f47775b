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

class Interpreter::CountedLoop {
 public:
  CountedLoop(Interpreter& outer, const Step& step) : outer_(outer), step_(step), loop_(*step.op) {}

  void run() {
    const Term from = sext(outer_.scalar(loop_.lower()), 64);
    const Term to = sext(outer_.scalar(loop_.upper()), 64);
    const Term by = sext(outer_.scalar(loop_.step()), 64);
    outer_.forward(loop_.initials(), loop_.arguments());
    core_.use(std::array{from, to, by});
    core_.require(~slt(from, to) | slt(wide(0), by), "its step is not positive");
    // A search for faults has no second program to keep in step with, so it may summarise any long loop.
    const auto runKnown = [&](Wide trips) {
      constexpr Wide kLong = 64;
      constexpr Wide kLongNest = 1024;
      const bool summarises = setting_.guide != nullptr && setting_.keepGoing && trips > kLong &&
                              trips * outer_.enclosingTrips_ > kLongNest && trips <= INT64_MAX;
      summarises ? runPartition(wide(trips)) : iterate(wide(0), trips);
    };
    outer_.runWhere(slt(from, to) & slt(wide(0), by), loop_.arguments(), [&] {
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
      range.size() == 1 ? runKnown(range.low) : runPartition(trips);
    });
    outer_.forward(loop_.arguments(), step_.op->results);
  }

 private:
  /// Runs `trips` trips, from the one with the number `first`.
  void iterate(Term first, Wide trips) {
    if (trips <= 0) return;
    const Term lower = outer_.scalar(loop_.lower());
    const Term stride = outer_.scalar(loop_.step());
    const int64_t enclosing = outer_.enclosingTrips_;
    const bool tooLong = trips * enclosing > limits::kLoopTrips;
    outer_.enclosingTrips_ = static_cast<int64_t>(std::min<Wide>(trips * enclosing, limits::kLoopTrips + 1));
    // A nest of too many trips gets a little work, in which it may leave memory and so end.
    constexpr int64_t kProbeWork = int64_t{1} << 23;
    const bool probes = tooLong && enclosing <= limits::kLoopTrips;
    if (probes) outer_.probeEnd_ = core_.work() + kProbeWork;
    for (int64_t trip = 0; trip < trips; ++trip) {
      if (tooLong && (setting_.ignoreFaults || core_.work() > outer_.probeEnd_)) outer_.limitTrips(step_, 1);
      outer_.slots_[loop_.induction()].value.terms = {lower +
                                                      stride * extract(first + wide(trip), 0, lower.width())};
      outer_.runRegion(step_, 0);
      outer_.forward(step_.blocks[0].yielded, loop_.arguments());
    }
    if (probes) outer_.limitTrips(step_, 1);
    outer_.enclosingTrips_ = enclosing;
  }

  void runPartition(Term trips) {
    const auto [partition, rest] = core_.divide(trips);
    const Wide tail = core_.concrete(rest);
    const Term head = wide(partition.head);
    const int64_t unroll = partition.unroll;
    iterate(wide(0), partition.head);
    outer_.runWhere(slt(wide(0), partition.count), loop_.arguments(), [&, whole = partition] {
      if (rangeOf(whole.count).high == 1) return iterate(head, unroll);
      std::vector<CarriedValue> values;
      for (const ir::ValueId value : loop_.arguments())
        values.push_back(
            {&outer_.slots_[value], outer_.function_.typeOf(value), outer_.program_.steers(value)});
      summarise(core_, setting_, *step_.op, whole, values, outer_.followsData_,
                [&](Term index) { iterate(head + index * wide(unroll), unroll); });
    });
    iterate(head + partition.count * wide(unroll), tail);
  }

  Interpreter& outer_;
  const Step& step_;
  ir::ForOp loop_;
  Core& core_ = outer_.core_;
  const Setting& setting_ = outer_.setting_;
};

void Interpreter::runFor(const Step& step) { CountedLoop(*this, step).run(); }

}  // namespace lanesmith::exec

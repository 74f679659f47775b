// Counted loops: trip by trip where the count is known, and by periods where it is not.
#include <numeric>

#include <fmt/format.h>

#include "exec/interpreter.h"
#include "exec/symbols.h"
#include "support/arithmetic.h"
#include "support/limits.h"
#include "term/rewrite.h"

namespace lanesmith::exec {
namespace {

using Need = Undecided::Need;
using term::Term;
using term::wide;

bool isCount(const term::Node& node) {
  return node.kind == term::Kind::Variable && node.symbol.space == space::kCount;
}

struct Periodic {
  Term count;
  int64_t length = 0;  ///< Of one period.
  Term rest;
};

/// `span` as a multiple of a count that can pass 1, plus something that depends on no count.
std::optional<Periodic> asPeriodic(Term span) {
  const term::Linear linear = toLinear(span);
  if (!linear.range().within(signedRange(64))) return std::nullopt;
  for (const auto& [node, length] : linear.parts) {
    if (!isCount(*node) || length < 0) continue;
    const Term count = whole(*node);
    const Term rest = span - count * wide(length);
    if (rangeOf(count).high > 1 && findNode(std::array{rest}, isCount) == nullptr)
      return Periodic{count, length, rest};
  }
  return std::nullopt;
}

}  // namespace

void Interpreter::limitTrips(const Step& step, Wide trips) const {
  if (trips * enclosingTrips_ <= limits::kLoopTrips) return;
  throw LimitExceeded(step.op->location, fmt::format("this loop's body runs more than the limit of {} times",
                                                     limits::kLoopTrips));
}

void Interpreter::iterate(const Step& step, Term first, Term stride, Wide trips) {
  if (trips <= 0) return;

  const Program::Block& body = step.blocks[0];
  const int64_t enclosing = enclosingTrips_;
  const bool tooLong = trips * enclosing > limits::kLoopTrips;
  enclosingTrips_ = static_cast<int64_t>(std::min<Wide>(trips * enclosing, limits::kLoopTrips + 1));
  // A nest of too many trips gets a little work, in which it may leave memory and so end.
  constexpr int64_t kProbeWork = int64_t{1} << 23;
  const bool probes = tooLong && enclosing <= limits::kLoopTrips;
  if (probes) probeEnd_ = core_.work() + kProbeWork;
  for (int64_t trip = 0; trip < trips; ++trip) {
    if (tooLong && (setting_.ignoreFaults || core_.work() > probeEnd_)) limitTrips(step, 1);
    slots_[body.region->arguments[0]].value.terms = {first + stride * term::constant(first.width(), trip)};
    runRegion(step, 0);
    forward(body.yielded, std::span(body.region->arguments).subspan(1));
  }
  if (probes) limitTrips(step, 1);
  enclosingTrips_ = enclosing;
}

// Each iteration goes on from the one before, since it runs only if that one did. What the loop leaves is
// chosen from all of them.
void Interpreter::iterateGuarded(const Step& step, Term trips) {
  const auto carried = std::span(step.blocks[0].region->arguments).subspan(1);
  const Term stride = scalar(step.op->operands[2]);
  const Term lower = term::constant(stride.width(), core_.concrete(scalar(step.op->operands[0])));
  const Range range = rangeOf(trips);
  limitTrips(step, range.high);
  iterate(step, lower, stride, range.low);
  const Term guard = core_.guard();
  std::vector<std::vector<Slot>> exits;
  for (Wide trip = range.low; trip < range.high; ++trip) {
    exits.push_back(copyOf(carried));
    core_.setGuard(guard & slt(wide(trip), trips));
    iterate(step, lower + stride * extract(wide(trip), 0, stride.width()), stride, 1);
  }
  core_.setGuard(guard);
  for (size_t exit = exits.size(); exit-- > 0;)
    merge(sle(trips, wide(range.low + exit)), exits[exit], carried);
}

isa::Value Interpreter::carriedAt(ir::ValueId carried, const isa::Value& entry, Term period, Term count) {
  const auto known = strides_.find(carried);
  if (known == strides_.end()) return entry;
  isa::Value value = entry;
  if (known->second) {
    value.terms[0] = value.terms[0] + extract(period * wide(*known->second), 0, value.terms[0].width());
    return value;
  }
  // With no closed form, the value is arbitrary.
  const ir::Type& type = function_.typeOf(carried);
  if (type.is(ir::Type::Kind::Pointer) || type.is(ir::Type::Kind::Align))
    core_.undecided(Need::Unroll, count);
  for (Term& item : value.terms) {
    const int64_t name = (carriedTerms_++ * 64 + item.width() - 1) * 2 + setting_.carriedNames;
    item = core_.pool().variable(item.width(),
                                 {space::kCarried, name * space::kCarriedStride + count.node().symbol.index});
  }
  return value;
}

/// After one period: whether the value has left its closed form, which is then replaced.
bool Interpreter::correctStride(ir::ValueId carried, const isa::Value& entry, Term period, Term count) {
  const bool guessed = strides_.contains(carried);
  const isa::Value& after = slots_[carried].value;
  if (after.buffer != entry.buffer) core_.undecided(Need::Unroll, count);
  if (guessed && !strides_[carried]) return false;
  const isa::Value expected = carriedAt(carried, entry, period + wide(1), count);
  if (after.terms == expected.terms) return false;
  const bool isScalar = after.terms.size() == 1 && expected.terms.size() == 1;
  const Term excess = isScalar ? after.terms[0] - expected.terms[0] : Term{};
  if (isScalar && excess.is(0)) return false;
  strides_[carried] =
      !guessed && isScalar && excess.isConstant() ? std::optional(excess.signedValue()) : std::nullopt;
  return true;
}

// By induction: if the carried values have their closed forms before any one period, they have them after it.
void Interpreter::runPeriods(const Step& step, Term count, int64_t tripsEach, int64_t stride) {
  const auto carried = std::span(step.blocks[0].region->arguments).subspan(1);
  const Term period = below({space::kPeriod, count.node().symbol.index}, count);
  std::vector<isa::Value> entry;
  std::vector<isa::Value> before;
  for (const ir::ValueId value : carried) {
    entry.push_back(slots_[value].value);
    before.push_back(carriedAt(value, entry.back(), period, count));
    slots_[value] = {before.back()};
  }

  core_.enterPeriod(period, count);
  const Term lower = scalar(step.op->operands[0]);
  iterate(step, lower + extract(period * wide(Wide{tripsEach} * stride), 0, lower.width()),
          scalar(step.op->operands[2]), tripsEach);
  bool corrected = false;
  for (size_t i = 0; i < carried.size(); ++i) corrected |= correctStride(carried[i], entry[i], period, count);
  if (corrected) throw StridesChanged{};

  for (size_t i = 0; i < carried.size(); ++i) {
    const isa::Value after =
        std::exchange(slots_[carried[i]], {carriedAt(carried[i], entry[i], count, count)}).value;
    if (!strides_.contains(carried[i]) || strides_[carried[i]]) continue;
    for (size_t at = 0; at < after.terms.size(); ++at) {
      outcome_.carried[before[i].terms[at].node().symbol] = {entry[i].terms[at], after.terms[at],
                                                             slots_[carried[i]].value.terms[at]};
    }
  }
  core_.leavePeriod();
}

void Interpreter::runFor(const Step& step) {
  const ir::Op& op = *step.op;
  const auto carried = std::span(step.blocks[0].region->arguments).subspan(1);
  const Term lower = scalar(op.operands[0]);
  const Term by = scalar(op.operands[2]);
  const Term from = sext(lower, 64);
  const Term to = sext(scalar(op.operands[1]), 64);
  forward(std::span(op.operands).subspan(3), carried);
  if (slt(from, to).is(0)) return forward(carried, op.results);

  const int64_t stride = term::constant(by.width(), core_.concrete(by)).signedValue();
  if (stride <= 0) {
    core_.require(term::boolean(core_.concrete(slt(from, to)) == 0), "its step is not positive");
    return forward(carried, op.results);
  }
  const Term span = to - from;
  const Range apart = rangeOf(to) - rangeOf(from);
  if (apart.size() == 1) {
    iterate(step, lower, by, ceilDiv(apart.low, stride));
  } else if (!isBounded(from) || !isBounded(to) || !apart.within(signedRange(64))) {
    core_.undecided(Need::Fewer, from ^ ~to);
  } else if (const auto periodic = core_.inPeriod() ? std::nullopt : asPeriodic(span)) {
    const auto [count, length, rest] = *periodic;
    if (length % stride != 0) core_.undecided(Need::Multiple, count, stride / std::gcd(length, stride));
    if (rangeOf(count).low < 1) core_.undecided(Need::Cut, count, 1);
    const Wide left = ceilDiv(rangeOf(rest).low, stride);
    if (left != ceilDiv(rangeOf(rest).high, stride)) {
      core_.undecided(Need::Narrow, udiv(rest - wide((left - 1) * stride + 1), wide(stride)));
    }
    if (left < 0) core_.undecided(Need::Borrow, count, static_cast<int64_t>(ceilDiv(-left, length / stride)));
    runPeriods(step, count, length / stride, stride);
    iterate(step, lower + extract(count * wide(length), 0, lower.width()), by, left);
  } else {
    const Term trips = ite(slt(wide(0), span), udiv(span - wide(1), wide(stride)) + wide(1), wide(0));
    // A barrier orders accesses or does not, so it cannot run under a guard.
    if (setting_.guardLoops && soleVariable(trips) != nullptr && !step.blocks[0].synchronizes) {
      iterateGuarded(step, trips);
    } else {
      iterate(step, lower, by, core_.concrete(trips));
    }
  }
  forward(carried, op.results);
}

}  // namespace lanesmith::exec

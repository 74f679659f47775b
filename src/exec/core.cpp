// Faults, synchronisation, special registers and periods. Accesses are in `core_access.cpp`.
#include "exec/core.h"

#include <fmt/format.h>

#include "exec/naming.h"
#include "support/limits.h"
#include "term/bounded.h"

namespace lanesmith::exec {

using term::Term;

Core::Core(const ir::Function& function, const Setting& setting, Outcome& outcome)
    : function_(setting.namer != nullptr ? *setting.namer : function),
      entryCtrl_(term::wide(function.entryCtrl)),
      setting_(setting),
      outcome_(outcome),
      specials_{{"ctrl", entryCtrl_}} {}

void Core::begin(const ir::Op& op, std::span<const Origin> operands) {
  op_ = &op;
  accesses_.clear();
  if (!setting_.ignoreFaults) ordering_.begin(op, operands);
}

void Core::charge(int64_t work) {
  constexpr int kClockInterval = 15;
  const bool lookAtClock = (work_ + work) >> kClockInterval != work_ >> kClockInterval;
  work_ += work;
  if (setting_.work != nullptr) *setting_.work += work;
  if (!lookAtClock) return;
  setting_.deadline.check();
  if (work_ > limits::kWork) {
    throw LimitExceeded(
        op_->location,
        fmt::format("the program's instructions produce more than the limit of {} MiB", limits::kWork >> 20));
  }
}

void Core::finish() {
  outcome_.unsettled = ordering_.unsettled();
  for (const auto& [name, value] : specials_) {
    if (name.ends_with("count")) outcome_.counts.emplace(name, value);
  }
  outcome_.exposures = ordering_.takeExposures();
  if (specials_["ctrl"] != entryCtrl_) outcome_.changedCtrl = specials_["ctrl"];
}

void Core::undecided(Undecided::Need need, Term term, int64_t amount) const {
  throw Undecided{need, term, amount, op_->location};
}

std::string Core::describe(const Position& at) const {
  return at.frame.isConstant() ? nameOf(function_, at.buffer, at.offset) : nameOf(function_, at.buffer);
}

Fault Core::faultHere(Fault::Kind kind, const Position& at, const std::string& message,
                      const ir::Op* other) const {
  Fault fault{kind, op_->location, fmt::format("{} {}", op_->name, message), at.buffer, at.offset};
  if (other != nullptr) fault.other = other->location;
  return fault;
}

void Core::takeLiberty(Liberty::Kind kind, const Position& at, const std::string& message, Term when,
                       const ir::Op* other) {
  if (reported_.contains({op_, other})) return;
  if (when.is(1)) reported_.emplace(op_, other);
  outcome_.liberties.push_back({kind, {faultHere(Fault::Kind::Hazard, at, message, other), when}});
}

void Core::report(Fault::Kind kind, const Position& at, const std::string& message, Term when,
                  const ir::Op* other) {
  if (setting_.ignoreFaults || when.is(0)) return;
  Fault fault = faultHere(kind, at, message, other);
  if (kind == Fault::Kind::Hazard || (setting_.keepGoing && kind != Fault::Kind::OutOfRange)) {
    if (reported_.contains({op_, other})) return;
    if (when.is(1)) reported_.emplace(op_, other);
  } else if (when.is(1)) {
    if (!outcome_.fault) outcome_.fault = std::move(fault);
    if (inPeriod()) return;
    throw Stopped{};
  }
  outcome_.risks.push_back({std::move(fault), when});
}

void Core::require(Term condition, std::string_view reason) {
  if (condition.is(1)) return;
  report(Fault::Kind::Illegal, Position::fixed(isa::kUnifiedBuffer, 0), fmt::format("faults: {}", reason),
         guard_ & ~condition);
}

void Core::sync(const isa::Sync& event) {
  if (setting_.ignoreFaults) return;
  concrete(guard_);
  // Flags and locks carry state from one period into the next.
  const bool isBarrier =
      event.kind == isa::Sync::Kind::MemoryBarrier || event.kind == isa::Sync::Kind::Barrier;
  if (inPeriod() && !isBarrier) undecided(Undecided::Need::Unroll, count_);
  const Pipes::Effect effect = ordering_.sync(event);
  const Position nowhere = Position::fixed(isa::kUnifiedBuffer, 0);
  if (effect == Pipes::Effect::WaitsForever)
    report(Fault::Kind::Hazard, nowhere, "waits for a flag that no earlier set_flag sets",
           term::boolean(true));
  if (effect == Pipes::Effect::SetsTwice)
    takeLiberty(Liberty::Kind::FlagSetTwice, nowhere, "sets a flag that is still set", term::boolean(true));
}

Term Core::special(std::string_view name) {
  if (const auto known = specials_.find(name); known != specials_.end()) return known->second;
  const Term given = setting_.special ? setting_.special(name) : Term{};
  return given.isNone() ? term::wide(name == "block_num" ? 1 : 0) : given;
}

void Core::setSpecial(std::string_view name, Term value) {
  specials_.insert_or_assign(std::string(name), guard_.is(1) ? value : ite(guard_, value, special(name)));
}

uint64_t Core::concrete(Term value) {
  if (!value.isConstant()) undecided(Undecided::Need::Narrow, value);
  return value.value();
}

Term Core::arbitrary(int width) {
  return setting_.junk ? setting_.junk(width, *op_) : term::constant(width, 0);
}

void Core::rely(const isa::Fact& fact) {
  if (std::exchange(lastFact_, &fact) != &fact) outcome_.facts.insert(&fact);
}

void Core::enterPeriod(Term period, Term count) {
  period_ = period;
  count_ = count;
  firstFootprint_ = outcome_.footprints.size();
  specialsBefore_ = specials_;
}

// An access that moves by a stride in each period leaves its buffer after so many of them.
void Core::boundPeriods() {
  for (const Footprint& access : std::span(outcome_.footprints).subspan(firstFootprint_)) {
    if (access.sureBegin == access.sureEnd || access.at.isComputed()) continue;
    const term::Linear frame = toLinear(access.at.frame);
    const Wide stride = frame.coefficient(period_.node());
    const int64_t capacity = setting_.capacity(access.at.buffer);
    const auto others = [&](const auto& part) { return part.first->kind != term::Kind::Variable; };
    if (stride == 0 || std::ranges::any_of(frame.parts, others)) continue;
    const auto tooMany = static_cast<int64_t>(capacity / (stride < 0 ? -stride : stride) + 2);
    if (rangeOf(count_).high < tooMany) continue;
    if (rangeOf(count_).low < tooMany) undecided(Undecided::Need::Cut, count_, tooMany);
    op_ = access.op;
    return outOfRange(access.isStore, access.at, term::boolean(true));
  }
}

void Core::leavePeriod() {
  if (specials_ != specialsBefore_) undecided(Undecided::Need::Unroll, count_);
  boundPeriods();
  period_ = count_ = {};
  if (outcome_.fault) throw Stopped{};
}

}  // namespace lanesmith::exec

// Faults, synchronisation, special registers and conditions.
#include "exec/core.h"

#include <fmt/format.h>

#include "exec/naming.h"
#include "support/limits.h"
#include "term/facts.h"

namespace lanesmith::exec {

using term::Term;

Core::Core(const ir::Function& function, const Setting& setting, Outcome& outcome, Liveness* liveness)
    : function_(setting.namer != nullptr ? *setting.namer : function),
      setting_(setting),
      outcome_(outcome),
      liveness_(liveness) {
  state().specials.emplace("ctrl", term::wide(function.entryCtrl));
}

void Core::begin(const ir::Op& op, std::span<const Origin> operands) {
  op_ = &op;
  accesses_.clear();
  if (!setting_.ignoreFaults) state().ordering.begin(operands);
}

void Core::charge(int64_t work) {
  constexpr int kClockInterval = 15;
  const bool lookAtClock = (work_ + work) >> kClockInterval != work_ >> kClockInterval;
  work_ += work;
  if (setting_.work != nullptr) *setting_.work += work;
  if (!lookAtClock) return;
  setting_.deadline.check();
  if (work_ > setting_.mostWork) {
    throw LimitExceeded(op_->location,
                        fmt::format("the program's instructions produce more than the limit of {} MiB",
                                    setting_.mostWork >> 20));
  }
}

void Core::finish() {
  if (!state().ordering.pipes().isBlocked()) return;
  report(Fault::Kind::Hazard, Position::fixed(isa::kUnifiedBuffer, 0),
         "ends the program while a pipe waits for a lock that is never released",
         {.when = term::boolean(true)});
}

void Core::undecided(Term term) const {
  decltype(Undecided::loops) loops;
  for (const Open& open : open_) loops.emplace_back(open.loop->op, open.loop->variable);
  throw Undecided{term, op_->location, std::move(loops)};
}

Term Core::decide(Term condition) {
  if (condition.isConstant()) return condition;
  use(std::array{condition});
  if (!mayHold(guard_ & condition)) return term::boolean(false);
  if (!mayHold(guard_ & ~condition)) return term::boolean(true);
  if (setting_.guide != nullptr) setting_.guide->branch(condition);
  return condition;
}

void Core::underCondition(Term condition, const std::function<void()>& body) {
  if (condition.isConstant()) return condition.is(1) ? body() : void();
  const Term outer = std::exchange(guard_, guard_ & condition);
  const Ordering::Branch branch = state().ordering.enterBranch();
  body();
  state().ordering.leaveBranch(branch);
  guard_ = outer;
}

void Core::use(std::span<const Term> terms) {
  if (liveness_ != nullptr && !probing_) liveness_->use(terms);
}

std::string Core::describe(const Position& at) const {
  return at.frame.isConstant() ? nameOf(function_, at.buffer, at.offset) : nameOf(function_, at.buffer);
}

Fault Core::faultHere(Fault::Kind kind, const Position& at, const std::string& message) const {
  return {kind, op_->location, fmt::format("{} {}", op_->name, message), at.buffer, at.offset};
}

void Core::report(Fault::Kind kind, const Position& at, const std::string& message, Risk risk) {
  if (setting_.ignoreFaults || probing_ || risk.when.is(0)) return;
  use(std::array{risk.when});
  risk.fault = faultHere(kind, at, message);
  if (kind == Fault::Kind::Hazard || (setting_.keepGoing && kind != Fault::Kind::OutOfRange)) {
    if (reported_.contains(op_)) return;
    if (risk.when.is(1)) reported_.insert(op_);
  } else if (risk.when.is(1)) {
    if (!outcome_.fault) outcome_.fault = std::move(risk.fault);
    if (!open_.empty()) return;
    throw Stopped{};
  }
  outcome_.risks.push_back(std::move(risk));
}

void Core::require(Term condition, std::string_view reason) {
  if (condition.is(1)) return;
  report(Fault::Kind::Illegal, Position::fixed(isa::kUnifiedBuffer, 0), fmt::format("faults: {}", reason),
         {.when = guard_ & ~condition});
}

void Core::sync(const isa::Sync& event) {
  if (setting_.ignoreFaults || probing_) return;
  // The clocks of the pipes hold no conditions.
  if (event.kind != isa::Sync::Kind::MemoryBarrier && concrete(guard_) == 0) return;
  const Pipes::Effect effect = state().ordering.sync(event);
  const Position nowhere = Position::fixed(isa::kUnifiedBuffer, 0);
  const Risk certain{.when = term::boolean(true)};
  if (effect == Pipes::Effect::WaitsForever)
    report(Fault::Kind::Hazard, nowhere, "waits for a flag that no earlier set_flag sets", certain);
  if (effect == Pipes::Effect::Deadlocks)
    report(Fault::Kind::Hazard, nowhere,
           "deadlocks: a pipe waits for a lock whose holder waits for that pipe", certain);
  if (effect == Pipes::Effect::SetsTwice) {
    outcome_.flagsSetTwice.emplace_back(
        Signal{event.kind, event.pipe, event.other, event.id},
        faultHere(Fault::Kind::Hazard, nowhere, "sets a flag that is still set"));
  }
}

Term Core::special(std::string_view name) {
  if (const auto known = state().specials.find(name); known != state().specials.end()) return known->second;
  const Term given = setting_.special ? setting_.special(name) : Term{};
  return given.isNone() ? term::wide(name == "block_num" ? 1 : 0) : given;
}

void Core::setSpecial(std::string_view name, Term value) {
  use(std::array{value});
  state().specials.insert_or_assign(std::string(name),
                                    guard_.is(1) ? value : ite(guard_, value, special(name)));
}

uint64_t Core::concrete(Term value) {
  if (value.isConstant()) return value.value();
  if (const Range range = rangeOf(value); range.size() == 1) return static_cast<uint64_t>(range.low);
  if (value.width() == 1 && mustHold(value)) return 1;
  if (!probing_ && (value.width() > 1 || mayHold(value))) undecided(value);
  return 0;
}

Term Core::arbitrary(int width) {
  if (setting_.undefined) return setting_.undefined(width);
  const int64_t name = state().undefined++;
  outcome_.undefinedBy.resize(name + 1);
  outcome_.undefinedBy.back() = op_;
  return symbols().arbitrary(space::kUndefined, width, name, iterations_);
}

void Core::rely(const isa::Fact& fact) {
  if (std::exchange(lastFact_, &fact) != &fact) outcome_.facts.insert(&fact);
}

}  // namespace lanesmith::exec

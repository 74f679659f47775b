// Loads, stores and copies, with the faults that they can meet.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exec/core.h"
#include "exec/naming.h"
#include "term/facts.h"

namespace lanesmith::exec {
namespace {

using term::Term;
using term::wide;

/// The length of the last part of a copy may vary by this much, each byte in doubt getting a condition.
constexpr int64_t kLengthSlack = 1 << 14;
/// What recording an access costs, besides its bytes.
constexpr int64_t kAccessWork = 192;

/// An address that the facts leave one value is a known one.
Position positionOf(const isa::Address& address) {
  const Position at = Position::of(address);
  if (at.frame.isConstant() || isFromData(at.frame)) return at;
  const Range range = rangeOf(at.frame);
  return range.size() == 1 ? Position::of({at.buffer, wide(range.low) + wide(at.offset)}) : at;
}

}  // namespace

void Core::outOfRange(bool isStore, const Position& at, Term when) {
  const std::string where = at.offset < 0
                                ? "before the start of " + nameOf(function_, at.buffer)
                                : fmt::format("past the {} bytes that {} can hold",
                                              setting_.capacity(at.buffer), nameOf(function_, at.buffer));
  report(Fault::Kind::OutOfRange, at,
         fmt::format("{} {}, {}", isStore ? "writes" : "reads", describe(at), where), {.when = when});
}

void Core::clip(bool isStore, const Position& at, std::span<Term> enabled) {
  const Range inside{0, setting_.capacity(at.buffer) - 1};
  if (Range{at.offset, Wide{at.offset} + std::ssize(enabled) - 1}.within(inside)) return;
  Term when = term::boolean(false);
  Position first = at;
  for (int64_t i = 0; i < std::ssize(enabled); ++i) {
    if (inside.contains(Wide{at.offset} + i)) continue;
    if (when.is(0)) first.offset = static_cast<int64_t>(Wide{at.offset} + i);
    when = when | std::exchange(enabled[i], term::boolean(false));
  }
  if (!setting_.lenient.contains(at.buffer)) outOfRange(isStore, first, when & guard_);
}

Footprint* Core::touch(isa::Pipe pipe, bool isStore, const Position& at, std::span<Term> enabled) {
  charge(std::ssize(enabled) + kAccessWork);
  use(enabled);
  use(std::array{at.frame});
  if (at.frame.isConstant()) clip(isStore, at, enabled);
  Footprint access{.op = op_, .loop = loop()};
  access.cover(at, enabled, guard_);
  if (access.length == 0) return nullptr;
  access.stamp = state().ordering.stamp(pipe, isStore);
  // Most masks are the one before.
  if (access.mask != nullptr && !outcome_.footprints.empty()) {
    const Terms& last = outcome_.footprints.back().mask;
    if (last != nullptr && *last == *access.mask) access.mask = last;
  }
  return &outcome_.footprints.emplace_back(std::move(access));
}

void Core::read(isa::Pipe pipe, const Position& at, std::span<Term> bytes, std::span<Term> enabled) {
  const Footprint* access = touch(pipe, false, at, enabled);
  if (access == nullptr) return void(std::ranges::fill(bytes, term::constant(8, 0)));
  if (liveness_ != nullptr && !probing_ && liveness_->trace(*access, at, bytes)) return;
  outcome_.usedUnknown |= !state().memory.read(*access, at, bytes) && !probing_;
}

void Core::separate(const Footprint& store) {
  const isa::BufferId buffer = store.at.buffer;
  Memory& memory = state().memory;
  // A page stands for all the iterations of a loop only if its frame tells them apart.
  const std::vector<Term> moving =
      open_.empty() ? std::vector<Term>{} : symbols().loopVariablesOf(std::array{store.at.frame});
  for (const Loop* each = loop(); each != nullptr; each = each->outer) {
    const bool carriesAll = setting_.lessons->carryAll && each->op != op_;
    if (carriesAll || store.at.isComputed() || std::ranges::count(moving, each->variable) == 0)
      carry(each, buffer);
  }
  const Footprint* earlier = memory.conflict(store);
  if (earlier == nullptr) return;
  const Loop* shared = commonLoop(earlier->loop, loop());
  carry(shared, buffer);
  for (const Loop* each = loop(); each != shared; each = each->outer) {
    if (each->outer == shared) setting_.lessons->flushed.emplace(each->op, buffer);
  }
  // If that was news, this execution is thrown away.
  memory.reset(buffer, memory.contents(buffer, loop()), loop());
}

void Core::write(isa::Pipe pipe, const Position& at, std::span<const Term> bytes, std::span<Term> enabled) {
  if (probing_) return;
  Footprint* access = touch(pipe, true, at, enabled);
  if (access == nullptr) return;
  const auto written = bytes.subspan(access->at.offset - at.offset, access->length);
  if (liveness_ != nullptr) liveness_->store(*access, written);
  if (isTransfer(pipe) && setting_.guide != nullptr)
    access->values = std::make_shared<std::vector<Term>>(written.begin(), written.end());
  separate(*access);
  state().memory.write(*access, written);
}

void Core::load(isa::Pipe pipe, const isa::Address& at, std::span<Term> bytes, Term when) {
  const Position position = positionOf(at);
  if (setting_.observer != nullptr && !when.is(0))
    accesses_.push_back({at.buffer, position.offset, std::ssize(bytes), false});
  if (setting_.data == Setting::Data::Skipped) return void(std::ranges::fill(bytes, term::constant(8, 0)));
  enabled_.assign(bytes.size(), when);
  read(pipe, position, bytes, enabled_);
}

void Core::store(isa::Pipe pipe, const isa::Address& at, std::span<const Term> bytes,
                 std::span<const Term> enabled) {
  const Position position = positionOf(at);
  if (setting_.observer != nullptr)
    accesses_.push_back({at.buffer, position.offset, std::ssize(bytes), true});
  if (setting_.data == Setting::Data::Skipped) return;
  enabled_.assign(enabled.begin(), enabled.end());
  write(pipe, position, bytes, enabled_);
}

void Core::copyBytes(isa::Pipe pipe, const isa::Address& to, const isa::Address& from, Term length) {
  const Range range = rangeOf(length);
  if (range.high - range.low > kLengthSlack) undecided(length);
  const Position source = positionOf(from);
  const Position target = positionOf(to);
  std::vector<Term> bytes(static_cast<size_t>(range.high), term::constant(8, 0));
  std::vector<Term> enabled(bytes.size(), term::boolean(true));
  for (auto i = static_cast<size_t>(range.low); i < bytes.size(); ++i) enabled[i] = slt(wide(i), length);
  if (setting_.observer != nullptr) {
    accesses_.push_back({from.buffer, source.offset, std::ssize(bytes), false});
    accesses_.push_back({to.buffer, target.offset, std::ssize(bytes), true});
  }
  enabled_ = enabled;
  read(pipe, source, bytes, enabled_);
  write(pipe, target, bytes, enabled);
}

// A copy of a run-time length is a loop over its bytes.
void Core::copy(isa::Pipe pipe, const isa::Address& to, const isa::Address& from, Term length) {
  if (setting_.data == Setting::Data::Skipped || probing_) return;
  use(std::array{length});
  const int64_t capacity = std::min(setting_.capacity(to.buffer), setting_.capacity(from.buffer));
  const Term tooLong = decide(ult(wide(std::max(capacity, ir::kUnifiedBufferBytes)), length));
  const bool full = setting_.capacity(to.buffer) == capacity;
  outOfRange(full, Position::fixed(full ? to.buffer : from.buffer, capacity), guard_ & tooLong);
  length = ite(tooLong, wide(0), length);
  if (!isBounded(length) || rangeOf(length).low < 0) undecided(length);
  const auto part = [&](Term skipped, Term count) {
    copyBytes(pipe, {to.buffer, to.offset + skipped}, {from.buffer, from.offset + skipped}, count);
  };
  // Within one buffer, all is read before anything is written.
  if (rangeOf(length).size() == 1 || to.buffer == from.buffer) return part(wide(0), length);
  const ir::Op& op = *op_;
  const auto [partition, rest] = divide(length);
  if (partition.head != 0 || partition.reversed || setting_.lessons->carried.contains({&op, to.buffer}))
    undecided(length);
  underCondition(decide(slt(wide(0), partition.count)), [&, whole = partition] {
    if (rangeOf(whole.count).high == 1) return part(wide(0), wide(whole.unroll));
    part(enterLoop(op, whole).index * wide(whole.unroll), wide(whole.unroll));
    leaveLoop();
  });
  part(length - rest, rest);
}

void Core::requireAligned(const isa::Address& at, int alignment, Term when) {
  if (alignment <= 1 || setting_.ignoreFaults || probing_) return;
  const Term address = integerOf(at.offset);
  const Term excess = urem(address, wide(alignment));
  if (excess.is(0)) return;
  const Position position = positionOf(at);
  const std::string past = excess.isConstant() ? fmt::format("{} bytes past", excess.value()) : "not at";
  report(Fault::Kind::Misaligned, position,
         fmt::format("is misaligned: {} is {} a multiple of {} bytes", describe(position), past, alignment),
         {.when = guard_ & when & slt(wide(0), excess), .address = address, .alignment = alignment});
}

}  // namespace lanesmith::exec

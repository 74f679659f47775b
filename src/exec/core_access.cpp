// Loads, stores and copies, with the faults and the hazards that they can meet.
#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "exec/core.h"
#include "exec/naming.h"
#include "term/bounded.h"

namespace lanesmith::exec {
namespace {

using term::Term;

/// A copy's length may vary by this much, each byte in doubt getting a condition.
constexpr int64_t kLengthSlack = 4096;

Term anyOf(std::span<const Term> conditions) {
  Term any = term::boolean(false);
  for (const Term condition : conditions) {
    if (condition.is(1)) return condition;
    any = any | condition;
  }
  return any;
}

/// The low `width` bits of `address`. Those of a sum depend only on those of its operands.
Term lowBitsOf(Term address, int width) {
  if (isBounded(address)) return extract(urem(address, term::wide(uint64_t{1} << width)), 0, width);
  const term::Node& node = address.node();
  if (node.kind != term::Kind::Add || node.width != 64) return extract(address, 0, width);
  return lowBitsOf(node.operands[0], width) + lowBitsOf(node.operands[1], width);
}

/// Where a gather or scatter lands if its index is zero: the sum of the parts that do not come from the data.
Term baseOf(Term address) {
  if (isBounded(address)) return address;
  const term::Node& node = address.node();
  return node.kind == term::Kind::Add && node.width == 64
             ? baseOf(node.operands[0]) + baseOf(node.operands[1])
             : term::wide(0);
}

Footprint footprintOf(const Position& at, std::span<const Term> enabled) {
  const auto hull = [&](const auto& holds) {
    const auto first = std::ranges::find_if(enabled, holds);
    const auto last = std::find_if(enabled.rbegin(), std::make_reverse_iterator(first), holds).base();
    return std::pair(first - enabled.begin(), last - enabled.begin());
  };
  const auto [begin, end] = hull([](Term condition) { return !condition.is(0); });
  const auto [sureBegin, sureEnd] = hull([](Term condition) { return condition.is(1); });
  return {.at = at + begin,
          .length = end - begin,
          .sureBegin = sureBegin - begin,
          .sureEnd = sureEnd - begin,
          .uniform = std::ranges::count(enabled, enabled[begin]) == end - begin,
          .when = sureBegin != sureEnd ? term::boolean(true) : anyOf(enabled)};
}

}  // namespace

void Core::outOfRange(bool isStore, const Position& at, Term when) {
  const std::string where = at.offset < 0
                                ? "before the start of " + nameOf(function_, at.buffer)
                                : fmt::format("past the {} bytes that {} can hold",
                                              setting_.capacity(at.buffer), nameOf(function_, at.buffer));
  report(Fault::Kind::OutOfRange, at,
         fmt::format("{} {}, {}", isStore ? "writes" : "reads", describe(at), where), when);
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
  if (!setting_.lenient.contains(at.buffer)) outOfRange(isStore, first, when);
}

bool Core::touch(isa::Pipe pipe, bool isStore, const Position& at, std::span<Term> enabled,
                 Term exactLength) {
  charge(std::ssize(enabled));
  if (!guard_.is(1)) std::ranges::transform(enabled, enabled.begin(), [&](Term own) { return own & guard_; });
  if (at.frame.isConstant()) clip(isStore, at, enabled);
  if (std::ranges::all_of(enabled, [](Term condition) { return condition.is(0); })) return false;
  if (setting_.footprints) {
    Footprint& footprint = outcome_.footprints.emplace_back(footprintOf(at, enabled));
    footprint.isStore = isStore;
    if (!footprint.uniform && (at.isComputed() || !std::ranges::all_of(enabled, term::isBounded)))
      footprint.enabled.assign(enabled.begin(), enabled.end());
    const bool whole = footprint.at == at && footprint.length == std::ssize(enabled) && guard_.is(1);
    if (whole && footprint.sureEnd != footprint.length) footprint.exactLength = exactLength;
    footprint.period = period_;
    footprint.op = op_;
    footprint.serial = ordering_.serial();
  }
  if (setting_.ignoreFaults) return true;
  if (!at.isComputed()) {
    findHazards(pipe, isStore, at, enabled, false);
    return true;
  }
  // Arbitrary indices can reach any byte, so only the start of the table counts as touched. What else they
  // could race for is in the exposures.
  const Term base = baseOf(at.frame);
  findHazards(pipe, isStore, Position::of({at.buffer, base}), std::array{enabled[0] & eq(at.frame, base)},
              true);
  return true;
}

void Core::findHazards(isa::Pipe pipe, bool isStore, const Position& at, std::span<const Term> enabled,
                       bool indexed) {
  for (const Ordering::Hazard& hazard : ordering_.access(pipe, isStore, at, enabled, indexed)) {
    const std::string message =
        fmt::format("{} {}, which {}", isStore ? "writes" : "reads", describe(hazard.at), hazard.explanation);
    if (hazard.withinPipe) {
      takeLiberty(Liberty::Kind::UnorderedTransfers, hazard.at, message, hazard.when, hazard.earlier);
    } else {
      report(Fault::Kind::Hazard, hazard.at, message, hazard.when, hazard.earlier);
    }
  }
}

void Core::load(isa::Pipe pipe, const isa::Address& at, std::span<Term> bytes, Term when) {
  const Position position = Position::of(at);
  if (setting_.observer != nullptr && !when.is(0))
    accesses_.push_back({at.buffer, position.offset, std::ssize(bytes), false});
  if (!setting_.skipData) enabled_.assign(bytes.size(), when);
  if (!setting_.skipData && touch(pipe, false, position, enabled_)) {
    outcome_.memory.read(position, bytes);
  } else {
    std::ranges::fill(bytes, term::constant(8, 0));
  }
}

void Core::store(isa::Pipe pipe, const isa::Address& at, std::span<const Term> bytes,
                 std::span<const Term> enabled) {
  const Position position = Position::of(at);
  if (setting_.observer != nullptr)
    accesses_.push_back({at.buffer, position.offset, std::ssize(bytes), true});
  if (setting_.skipData) return;
  enabled_.assign(enabled.begin(), enabled.end());
  if (touch(pipe, true, position, enabled_)) outcome_.memory.write(position, bytes, enabled_);
}

void Core::copy(isa::Pipe pipe, const isa::Address& to, const isa::Address& from, Term length) {
  if (setting_.skipData) return;
  const Range range = rangeOf(length);
  const Position source = Position::of(from);
  const Position target = Position::of(to);
  const int64_t capacity = std::min(setting_.capacity(to.buffer), setting_.capacity(from.buffer));
  const int64_t most = std::max(capacity, ir::kUnifiedBufferBytes);
  if (range.high < 0 || range.low > most) {
    const bool full = setting_.capacity(to.buffer) == capacity;
    return outOfRange(full, Position::fixed(full ? to.buffer : from.buffer, capacity), guard_);
  }
  if (range.low < 0 || range.high - range.low > kLengthSlack)
    undecided(Undecided::Need::Narrow, length, kLengthSlack);

  std::vector<Term> bytes(static_cast<size_t>(range.high), term::constant(8, 0));
  std::vector<Term> enabled(bytes.size(), term::boolean(true));
  for (auto i = static_cast<size_t>(range.low); i < bytes.size(); ++i)
    enabled[i] = ult(term::wide(i), length);
  if (setting_.observer != nullptr) {
    accesses_.push_back({from.buffer, source.offset, std::ssize(bytes), false});
    accesses_.push_back({to.buffer, target.offset, std::ssize(bytes), true});
  }
  enabled_ = enabled;
  if (touch(pipe, false, source, enabled_, length)) outcome_.memory.read(source, bytes);
  if (touch(pipe, true, target, enabled, length)) outcome_.memory.write(target, bytes, enabled);
}

void Core::requireAligned(const isa::Address& at, int alignment, Term when) {
  if (alignment <= 1 || setting_.ignoreFaults) return;
  const Term excess = lowBitsOf(at.offset, std::countr_zero(static_cast<unsigned>(alignment)));
  if (excess.is(0)) return;
  const Position position = Position::of(at);
  const std::string past = excess.isConstant() ? fmt::format("{} bytes past", excess.value()) : "not at";
  report(Fault::Kind::Misaligned, position,
         fmt::format("is misaligned: {} is {} a multiple of {} bytes", describe(position), past, alignment),
         guard_ & when & ne(excess, term::constant(excess.width(), 0)));
}

}  // namespace lanesmith::exec

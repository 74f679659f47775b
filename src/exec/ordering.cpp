#include "exec/ordering.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

namespace lanesmith::exec {
namespace {

using isa::Pipe;
using term::Term;

/// As the kinds of `mem_bar` spell them. The low bit says store.
constexpr std::array<std::string_view, 4> kGroups{"VLD", "VST", "LD", "ST"};

}  // namespace

void Ordering::begin(const ir::Op& op, std::span<const Origin> operands) {
  op_ = &op;
  ++serial_;
  operands_ = loaded_ = 0;
  for (const Origin operand : operands) operands_ = merge(operands_, operand);
}

Origin Ordering::origin() { return loaded_ != 0 ? loaded_ : operands_; }

Origin Ordering::merge(Origin a, Origin b) {
  if (a == 0 || b == 0 || a == b) return std::max(a, b);
  parents_.emplace_back(a, b);
  return static_cast<Origin>(parents_.size() - 1);
}

bool Ordering::dependsOn(Origin load) const {
  std::vector<Origin> pending{operands_};
  std::unordered_set<Origin> seen;
  while (!pending.empty()) {
    const Origin next = pending.back();
    pending.pop_back();
    if (next == load) return true;
    if (next < load || !seen.insert(next).second) continue;
    pending.insert(pending.end(), {parents_[next].first, parents_[next].second});
  }
  return false;
}

bool Ordering::synchronized(const Access& earlier, const Access& later) const {
  if (earlier.serial == later.serial) return true;
  if (earlier.pipe != later.pipe) {
    return clocks_[static_cast<size_t>(later.pipe)][static_cast<size_t>(earlier.pipe)] > earlier.epoch;
  }
  if (later.pipe != Pipe::Vector || earlier.scope != later.scope) return true;
  return fenced_[earlier.group][later.group] > earlier.serial;
}

bool Ordering::dependent(const Access& earlier, const Access& later) const {
  return earlier.pipe == later.pipe && earlier.origin != 0 && dependsOn(earlier.origin);
}

Ordering::Access Ordering::describe(Pipe pipe, bool isStore) {
  const auto group = static_cast<uint8_t>((pipe == Pipe::Scalar ? 2 : 0) + (isStore ? 1 : 0));
  if (pipe == Pipe::Scalar && scopeDepth_ > 0) pipe = Pipe::Vector;
  // Vector ops outside any scope are in the one that the compiler infers, which other pipes' work ends.
  if (pipe != Pipe::Vector && pipe != Pipe::Scalar && scopeDepth_ == 0) ++scope_;
  if (!isStore && loaded_ == 0) {
    loaded_ = static_cast<Origin>(parents_.size());
    parents_.emplace_back(operands_, 0);
  }
  return {op_, serial_, clockOf(pipe)[static_cast<size_t>(pipe)], scope_, isStore ? 0 : loaded_, pipe, group};
}

void Ordering::check(const std::vector<Record>& earlier, const Record& later, const Position& page,
                     std::vector<Hazard>& hazards) const {
  for (const Record& record : earlier) {
    const auto shared = record.bytes & later.bytes;
    if (shared.none() || synchronized(record.access, later.access) || dependent(record.access, later.access))
      continue;
    const Access& first = record.access;
    Hazard hazard{first.op, page, term::boolean(false)};
    for (size_t i = 0; i < kPageBytes && !hazard.when.is(1); ++i) {
      if (!shared[i]) continue;
      const auto enabled = [i](const Record& r) {
        return r.enabled.empty() ? term::boolean(true) : r.enabled[i];
      };
      if (hazard.when.is(0)) hazard.at = page + static_cast<int64_t>(i);
      hazard.when = hazard.when | (enabled(record) & enabled(later));
    }
    if (hazard.when.is(0)) continue;
    const std::string cure =
        first.pipe == later.access.pipe
            ? fmt::format("mem_bar {}_{}", kGroups[first.group], kGroups[later.access.group])
            : fmt::format("set_flag and wait_flag from {} to {}", spelling(first.pipe),
                          spelling(later.access.pipe));
    hazard.explanation = fmt::format("an earlier {} {}, with no {} between them", first.op->name,
                                     first.isStore() ? "writes" : "reads", cure);
    hazards.push_back(std::move(hazard));
  }
}

void Ordering::expose(const Access& indexed, const Record& plain, const Position& page) {
  const auto [earlier, later] = std::ranges::minmax(indexed, plain.access, {}, &Access::serial);
  if ((!earlier.isStore() && !later.isStore()) || synchronized(earlier, later)) return;
  exposures_.push_back({indexed.serial, indexed.isStore(), dependent(earlier, later), page, plain.bytes});
}

void Ordering::startIndexed(const Access& access, isa::BufferId buffer) {
  std::vector<Access>& known = indexed_[buffer];
  if (!known.empty() && known.back().serial == access.serial && known.back().group == access.group) return;
  known.push_back(access);
  for (const auto& [page, history] : pages_) {
    if (page.buffer != buffer) continue;
    for (const auto* records : {&history.stores, &history.loads}) {
      for (const Record& record : *records) expose(access, record, page);
    }
  }
}

std::vector<Ordering::Hazard> Ordering::access(Pipe pipe, bool isStore, const Position& at,
                                               std::span<const Term> enabled, bool indexed) {
  std::vector<Hazard> hazards;
  const Access access = describe(pipe, isStore);
  if (indexed) startIndexed(access, at.buffer);
  forEachPage(at, enabled.size(), [&](const Position& page, size_t first, size_t done, size_t count) {
    Record record{access};
    const std::span<const Term> here = enabled.subspan(done, count);
    for (size_t i = 0; i < count; ++i) record.bytes[first + i] = !here[i].is(0);
    if (record.bytes.none()) return;
    if (!std::ranges::all_of(here, &Term::isConstant)) {
      record.enabled.resize(kPageBytes);
      std::ranges::copy(here, &record.enabled[first]);
    }
    if (!indexed) {
      for (const Access& earlier : indexed_[at.buffer]) expose(earlier, record, page);
    }
    History& history = pages_[page];
    check(history.stores, record, page, hazards);
    if (!isStore || !indexed) check(history.scatters, record, page, hazards);
    if (isStore) check(history.loads, record, page, hazards);
    // Whatever is ordered after this store is ordered after the accesses that it covers.
    const auto forget = [&](std::vector<Record>& records) {
      std::erase_if(records, [&](Record& old) { return (old.bytes &= ~record.bytes).none(); });
    };
    if (isStore && record.enabled.empty()) {
      forget(history.loads);
      forget(history.stores);
    }
    (!isStore ? history.loads : indexed ? history.scatters : history.stores).push_back(std::move(record));
  });
  return hazards;
}

// The scalar unit issues every instruction, so whatever it has waited for precedes them all.
Ordering::Clock& Ordering::clockOf(Pipe pipe) {
  Clock& clock = clocks_.at(static_cast<size_t>(pipe));
  const Clock& scalar = clocks_[static_cast<size_t>(Pipe::Scalar)];
  for (size_t other = 0; other < kPipes; ++other) {
    if (other != static_cast<size_t>(Pipe::Scalar)) clock[other] = std::max(clock[other], scalar[other]);
  }
  return clock;
}

Ordering::Clock Ordering::signal(Pipe pipe) {
  Clock all{};
  for (size_t each = 0; each < kPipes; ++each) {
    if (pipe != Pipe::All && static_cast<size_t>(pipe) != each) continue;
    Clock& clock = clockOf(static_cast<Pipe>(each));
    ++clock[each];
    std::ranges::transform(all, clock, all.begin(), std::ranges::max);
  }
  return all;
}

void Ordering::await(Pipe pipe, const Clock& signalled) {
  for (size_t each = 0; each < kPipes; ++each) {
    if (pipe != Pipe::All && static_cast<size_t>(pipe) != each) continue;
    std::ranges::transform(clocks_[each], signalled, clocks_[each].begin(), std::ranges::max);
  }
}

void Ordering::fence(std::string_view kind) {
  const auto unit = [](size_t group) { return group < 2 ? 'V' : 'S'; };
  for (size_t earlier = 0; earlier < kGroups.size(); ++earlier) {
    for (size_t later = 0; later < kGroups.size(); ++later) {
      if (kind == fmt::format("{}_{}", kGroups[earlier], kGroups[later]) ||
          kind == fmt::format("{}{}_ALL", unit(earlier), unit(later))) {
        fenced_[earlier][later] = serial_;
      }
    }
  }
}

bool Ordering::sync(const isa::Sync& event) {
  using Kind = isa::Sync::Kind;
  if (event.kind != Kind::MemoryBarrier && scopeDepth_ == 0) ++scope_;
  switch (event.kind) {
    case Kind::MemoryBarrier: fence(event.text); break;
    case Kind::Barrier: await(event.pipe, signal(event.pipe)); break;
    case Kind::SetFlag: flags_[{event.pipe, event.other, event.id}].push_back(signal(event.pipe)); break;
    case Kind::Release: locks_[event.id] = signal(event.pipe); break;
    case Kind::Acquire: await(event.pipe, locks_[event.id]); break;
    case Kind::WaitFlag: {
      std::deque<Clock>& pending = flags_[{event.pipe, event.other, event.id}];
      if (pending.empty()) return false;
      await(event.other, pending.front());
      pending.pop_front();
    }
  }
  return true;
}

std::vector<Flag> Ordering::pendingFlags() const {
  std::vector<Flag> pending;
  for (const auto& [flag, sets] : flags_) pending.insert(pending.end(), sets.size(), flag);
  return pending;
}

void Ordering::enterScope() {
  if (scopeDepth_++ == 0) ++scope_;
}

void Ordering::leaveScope() {
  if (--scopeDepth_ == 0) ++scope_;
}

}  // namespace lanesmith::exec

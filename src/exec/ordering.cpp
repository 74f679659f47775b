#include "exec/ordering.h"

#include <algorithm>

#include <fmt/format.h>

namespace lanesmith::exec {
namespace {

using isa::Pipe;
using term::Term;

/// As the kinds of `mem_bar` spell them. The low bit says store.
constexpr std::array<std::string_view, 4> kGroups{"VLD", "VST", "LD", "ST"};

bool isTransfer(Pipe pipe) { return pipe != Pipe::Vector && pipe != Pipe::Scalar; }

}  // namespace

void Ordering::begin(const ir::Op& op, std::span<const Origin> operands) {
  op_ = &op;
  ++serial_;
  operands_ = loaded_ = 0;
  for (const Origin operand : operands) operands_ = merge(operands_, operand);
}

bool Ordering::synchronized(const Access& earlier, const Access& later) const {
  if (earlier.serial == later.serial) return true;
  if (earlier.pipe != later.pipe || (isTransfer(later.pipe) && earlier.isStore() && later.isStore()))
    return pipes_.hasAwaited(later.pipe, earlier.pipe, earlier.epoch);
  return later.pipe != Pipe::Vector || earlier.scope != later.scope ||
         fenced_[later.group][earlier.group] > earlier.serial;
}

bool Ordering::dependent(const Access& earlier, const Access& later) const {
  if (earlier.pipe != Pipe::Vector || later.pipe != Pipe::Vector) return false;
  return dependences_.fencesOf(operands_)[earlier.group] > earlier.serial ||
         (earlier.origin != 0 && dependences_.includes(operands_, earlier.origin));
}

Ordering::Access Ordering::describe(Pipe pipe, bool isStore) {
  const auto group = static_cast<uint8_t>((pipe == Pipe::Scalar ? 2 : 0) + (isStore ? 1 : 0));
  if (pipe == Pipe::Scalar && scopeDepth_ > 0) pipe = Pipe::Vector;
  // Vector ops outside any scope are in the one that the compiler infers, which other pipes' work ends.
  if (isTransfer(pipe) && scopeDepth_ == 0) ++scope_;
  if (!isStore && loaded_ == 0)
    loaded_ = dependences_.load(operands_, pipe == Pipe::Vector ? fenced_[group] : Fences{});
  return {op_, serial_, pipes_.epoch(pipe), scope_, isStore ? 0 : loaded_, pipe, group};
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
    hazard.withinPipe = first.pipe == later.access.pipe && isTransfer(first.pipe);
    const std::string cure =
        hazard.withinPipe ? fmt::format("barrier on {}", spelling(first.pipe))
        : first.pipe == later.access.pipe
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

void Ordering::fence(std::string_view kind) {
  const auto unit = [](size_t group) { return group < 2 ? 'V' : 'S'; };
  for (size_t earlier = 0; earlier < kGroups.size(); ++earlier) {
    for (size_t later = 0; later < kGroups.size(); ++later) {
      if (kind == fmt::format("{}_{}", kGroups[earlier], kGroups[later]) ||
          kind == fmt::format("{}{}_ALL", unit(earlier), unit(later))) {
        fenced_[later][earlier] = serial_;
      }
    }
  }
}

Pipes::Effect Ordering::sync(const isa::Sync& event) {
  if (event.kind == isa::Sync::Kind::MemoryBarrier) {
    fence(event.text);
    return Pipes::Effect::Done;
  }
  if (scopeDepth_ == 0) ++scope_;
  return pipes_.sync(event);
}

void Ordering::enterScope() {
  if (scopeDepth_++ == 0) ++scope_;
}

void Ordering::leaveScope() {
  if (--scopeDepth_ == 0) ++scope_;
}

}  // namespace lanesmith::exec

#include "exec/ordering.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/barrier.h"

namespace lanesmith::exec {
namespace {

using isa::Pipe;

constexpr size_t kVectorLoads = indexOf(ir::AccessGroup::VectorLoad);

}  // namespace

void Ordering::begin(std::span<const Origin> operands) {
  ++serial_;
  operands_ = loaded_ = 0;
  for (const Origin operand : operands) operands_ = dependences_->merge(operands_, operand);
}

Stamp Ordering::stamp(Pipe pipe, bool isStore) {
  const auto group = static_cast<uint8_t>(ir::accessGroup(pipe == Pipe::Scalar, isStore));
  if (pipe == Pipe::Scalar && scopeDepth_ > 0) pipe = Pipe::Vector;
  // Vector ops outside any scope are in the one that the compiler infers, which other pipes' work ends.
  if (isTransfer(pipe) && scopeDepth_ == 0) fenceAll();
  if (!isStore && loaded_ == 0) {
    const bool isVector = pipe == Pipe::Vector;
    loaded_ = dependences_->load(operands_, isVector ? fenced_[group] : Fences{},
                                 isVector && group == kVectorLoads ? serial_ : 0);
  }
  return {serial_,
          pipe,
          group,
          pipes_.epoch(pipe),
          static_cast<uint32_t>(events_.size()),
          isStore ? 0 : loaded_,
          operands_,
          pipes_.awaited(pipe),
          fenced_[group]};
}

bool Ordering::orders(const Stamp& earlier, const Stamp& later, const Handover* across) const {
  if (across == nullptr && earlier.serial == later.serial) return true;
  if (earlier.pipe != later.pipe || (isTransfer(later.pipe) && earlier.isStore() && later.isStore())) {
    if (across != nullptr && across->pipes.empty()) return false;
    const Clock awaited = across == nullptr
                              ? later.awaited
                              : across->pipes[later.events - across->firstEvent].awaited(later.pipe);
    return awaited[static_cast<size_t>(earlier.pipe)] > earlier.epoch;
  }
  if (later.pipe != Pipe::Vector) return true;
  const uint64_t waited =
      std::max(later.fenced[earlier.group], dependences_->fencesOf(later.operands)[earlier.group]);
  if (waited > (across != nullptr ? across->firstSerial : earlier.serial)) return true;
  if (across != nullptr) {
    const bool loadsFirst = dependences_->lastLoadOf(later.operands) > across->firstSerial;
    if (across->fenced[later.group][earlier.group] > earlier.serial ||
        (loadsFirst && across->fenced[kVectorLoads][earlier.group] > earlier.serial))
      return true;
  }
  return std::ranges::any_of(passed_, [&](const Passed& branch) {
    const bool isBetween =
        across != nullptr ? branch.first >= across->firstSerial : branch.last < later.serial;
    return isBetween && branch.first < earlier.serial &&
           branch.fenced[later.group][earlier.group] > earlier.serial;
  });
}

void Ordering::fence(std::string_view kind) {
  const ir::Barrier barrier = ir::barrierOfKind(kind);
  for (size_t earlier = 0; earlier < ir::kAccessGroups; ++earlier) {
    for (size_t later = 0; later < ir::kAccessGroups; ++later) {
      if (barrier.awaits[earlier] && barrier.holds[later]) fenced_[later][earlier] = serial_;
    }
  }
}

void Ordering::fenceAll() {
  for (Fences& fences : fenced_) fences.fill(serial_);
}

Pipes::Effect Ordering::sync(const isa::Sync& event) {
  if (event.kind == isa::Sync::Kind::MemoryBarrier) {
    fence(event.text);
    return Pipes::Effect::Done;
  }
  if (scopeDepth_ == 0) fenceAll();
  events_.push_back({event.kind, event.pipe, event.other, event.id});
  return pipes_.sync(event);
}

void Ordering::enterScope() {
  if (scopeDepth_++ == 0) fenceAll();
}

void Ordering::leaveScope() {
  if (--scopeDepth_ == 0) fenceAll();
}

void Ordering::leaveBranch(const Branch& branch) {
  if (fenced_ != branch.fenced) passed_.push_back({branch.serial, serial_, fenced_});
  fenced_ = branch.fenced;
}

// The next iteration has the same events. If it leaves the same flags set, so does every later one, and each
// wait is matched as in these two.
bool Ordering::leaveLoop(Handover& handover) const {
  handover.fenced = fenced_;
  const auto events = std::span(events_).subspan(handover.firstEvent);
  if (events.empty()) return true;
  handover.pipes = {pipes_};
  for (const isa::Sync& event : events) {
    handover.pipes.push_back(handover.pipes.back());
    if (handover.pipes.back().sync(event) != Pipes::Effect::Done) return false;
  }
  return !pipes_.isBlocked() && handover.pipes.back().unsettled() == pipes_.unsettled();
}

std::string remedyFor(const Stamp& earlier, const Stamp& later) {
  if (earlier.pipe != later.pipe)
    return fmt::format("set_flag and wait_flag from {} to {}", spelling(earlier.pipe), spelling(later.pipe));
  return isTransfer(earlier.pipe)
             ? fmt::format("barrier on {}", spelling(earlier.pipe))
             : fmt::format("mem_bar {}",
                           ir::barrierBetween(ir::AccessGroup{earlier.group}, ir::AccessGroup{later.group}));
}

}  // namespace lanesmith::exec

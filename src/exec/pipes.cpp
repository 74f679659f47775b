#include "exec/pipes.h"

#include <algorithm>

namespace lanesmith::exec {

using isa::Pipe;

// The scalar unit issues every instruction, so whatever it has waited for precedes them all.
Pipes::Clock& Pipes::clockOf(Pipe pipe) {
  Clock& clock = clocks_.at(static_cast<size_t>(pipe));
  const Clock& scalar = clocks_[static_cast<size_t>(Pipe::Scalar)];
  for (size_t other = 0; other < kPipes; ++other) {
    if (other != static_cast<size_t>(Pipe::Scalar)) clock[other] = std::max(clock[other], scalar[other]);
  }
  return clock;
}

Pipes::Clock Pipes::signal(Pipe pipe) {
  Clock all{};
  for (size_t each = 0; each < kPipes; ++each) {
    if (pipe != Pipe::All && static_cast<size_t>(pipe) != each) continue;
    Clock& clock = clockOf(static_cast<Pipe>(each));
    ++clock[each];
    std::ranges::transform(all, clock, all.begin(), std::ranges::max);
  }
  return all;
}

void Pipes::await(Pipe pipe, const Clock& signalled) {
  for (size_t each = 0; each < kPipes; ++each) {
    if (pipe != Pipe::All && static_cast<size_t>(pipe) != each) continue;
    std::ranges::transform(clocks_[each], signalled, clocks_[each].begin(), std::ranges::max);
    drained_[each] = std::max(drained_[each], signalled[each]);
  }
}

bool Pipes::hasAwaited(Pipe later, Pipe earlier, uint32_t epoch) const {
  const auto index = static_cast<size_t>(earlier);
  if (later != earlier) return clocks_[static_cast<size_t>(later)][index] > epoch;
  return std::max(drained_[index], clocks_[static_cast<size_t>(Pipe::Scalar)][index]) > epoch;
}

Pipes::Effect Pipes::sync(const isa::Sync& event) {
  using Kind = isa::Sync::Kind;
  if (event.kind == Kind::Barrier) {
    await(event.pipe, signal(event.pipe));
  } else if (event.kind == Kind::Acquire) {
    await(event.pipe, locks_[event.id]);
    ++held_[{Kind::Acquire, event.pipe, event.other, event.id}];
  } else if (event.kind == Kind::Release) {
    locks_[event.id] = signal(event.pipe);
    --held_[{Kind::Acquire, event.pipe, event.other, event.id}];
  } else {
    std::deque<Clock>& pending = flags_[{Kind::SetFlag, event.pipe, event.other, event.id}];
    if (event.kind == Kind::SetFlag) {
      pending.push_back(signal(event.pipe));
      return pending.size() > 1 ? Effect::SetsTwice : Effect::Done;
    }
    if (pending.empty()) return Effect::WaitsForever;
    await(event.other, pending.front());
    pending.pop_front();
  }
  return Effect::Done;
}

Unsettled Pipes::unsettled() const {
  Unsettled all = held_;
  for (const auto& [flag, sets] : flags_) all[flag] = std::ssize(sets);
  std::erase_if(all, [](const auto& entry) { return entry.second == 0; });
  return all;
}

}  // namespace lanesmith::exec

#include "exec/pipes.h"

#include <algorithm>

namespace lanesmith::exec {
namespace {

using isa::Pipe;
using Kind = isa::Sync::Kind;

void raise(Clock& clock, const Clock& other) {
  std::ranges::transform(clock, other, clock.begin(), std::ranges::max);
}

}  // namespace

// The scalar unit issues every instruction, so whatever it has waited for precedes them all.
Clock Pipes::awaited(Pipe pipe) const {
  Clock clock = clocks_.at(index(pipe));
  Clock issued = clocks_[index(Pipe::Scalar)];
  clock[index(pipe)] = drained_[index(pipe)];
  issued[index(Pipe::Scalar)] = 0;
  raise(clock, issued);
  return clock;
}

Clock Pipes::signal(Pipe pipe) {
  Clock all{};
  for (size_t each = 0; each < kPipes; ++each) {
    if (pipe != Pipe::All && index(pipe) != each) continue;
    raise(all, awaited(static_cast<Pipe>(each)));
    all[each] = std::max(all[each], ++clocks_[each][each]);
  }
  return all;
}

void Pipes::await(Pipe pipe, const Clock& signalled) {
  for (size_t each = 0; each < kPipes; ++each) {
    if (pipe != Pipe::All && index(pipe) != each) continue;
    raise(clocks_[each], signalled);
    drained_[each] = std::max(drained_[each], signalled[each]);
  }
}

Pipes::Effect Pipes::acquire(const isa::Sync& event) {
  const auto holds = [&](const auto& entry) {
    return std::get<3>(entry.first) == event.id && entry.second > 0;
  };
  const bool isHeld = std::ranges::any_of(held_, holds);
  const bool byItself = held_[{Kind::Acquire, event.pipe, event.other, event.id}]++ > 0;
  await(event.pipe, locks_[event.id]);
  if (isHeld) waiting_.emplace(event.id, Waiting{event.pipe, signal(event.pipe)[index(event.pipe)]});
  return byItself ? Effect::Deadlocks : Effect::Done;
}

// A release that has waited for a pipe which waits for that release never comes.
Pipes::Effect Pipes::release(const isa::Sync& event) {
  const auto [first, last] = waiting_.equal_range(event.id);
  const bool isWaiting =
      std::any_of(first, last, [&](const auto& next) { return next.second.pipe == event.pipe; });
  const Clock released = locks_[event.id] = signal(event.pipe);
  --held_[{Kind::Acquire, event.pipe, event.other, event.id}];
  if (first == last) return Effect::Done;
  const Waiting next = first->second;
  waiting_.erase(first);
  await(next.pipe, released);
  const bool stalls = next.pipe == Pipe::Scalar || released[index(next.pipe)] > next.epoch;
  return isWaiting || stalls || !waiting_.empty() ? Effect::Deadlocks : Effect::Done;
}

Pipes::Effect Pipes::sync(const isa::Sync& event) {
  if (event.kind == Kind::Acquire) return acquire(event);
  if (event.kind == Kind::Release) return release(event);
  const auto isStuck = [&](const auto& entry) {
    return clocks_[index(Pipe::Scalar)][index(entry.second.pipe)] > entry.second.epoch;
  };
  if (event.kind == Kind::Barrier) {
    await(event.pipe, signal(event.pipe));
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
  return std::ranges::any_of(waiting_, isStuck) ? Effect::Deadlocks : Effect::Done;
}

Unsettled Pipes::unsettled() const {
  Unsettled all = held_;
  for (const auto& [flag, sets] : flags_) all[flag] = std::ssize(sets);
  std::erase_if(all, [](const auto& entry) { return entry.second == 0; });
  return all;
}

std::vector<Pipes::Waiter> Pipes::waiters() const {
  std::vector<Waiter> all;
  for (const Pipe pipe : {Pipe::Scalar, Pipe::Vector, Pipe::Mte2, Pipe::Mte3}) {
    all.push_back({pipe});
    for (const auto& [lock, released] : locks_)
      all.push_back({pipe, Signal{Kind::Acquire, pipe, pipe, lock}});
  }
  for (const auto& [flag, sets] : flags_) {
    if (!sets.empty()) all.push_back({std::get<2>(flag), flag});
  }
  return all;
}

Clock Pipes::awaited(const Waiter& waiter) const {
  Clock clock = awaited(waiter.pipe);
  if (!waiter.signal) return clock;
  if (std::get<0>(*waiter.signal) == Kind::Acquire) {
    if (const auto lock = locks_.find(std::get<3>(*waiter.signal)); lock != locks_.end())
      raise(clock, lock->second);
  } else if (const auto flag = flags_.find(*waiter.signal); flag != flags_.end() && !flag->second.empty()) {
    raise(clock, flag->second.front());
  }
  return clock;
}

}  // namespace lanesmith::exec

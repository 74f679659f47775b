// What the machine checks so that one iteration may stand for all.
#include <algorithm>
#include <utility>

#include "exec/core.h"
#include "term/facts.h"

namespace lanesmith::exec {

using term::Term;
using term::wide;

std::pair<Partition, Term> Core::divide(Term trips) {
  if (setting_.guide == nullptr || !isBounded(trips)) undecided(trips);
  const Partition partition = setting_.guide->divide(*op_, trips, loop());
  const Range counts = rangeOf(partition.count);
  const Term rest = trips - wide(partition.head) - partition.count * wide(partition.unroll);
  const Range rests = rangeOf(rest);
  // With no negative part and no overflow, the parts add up over the integers too.
  const bool addsUp = partition.head >= 0 && partition.unroll > 0 && counts.low >= 0 && rests.low >= 0 &&
                      partition.head + counts.high * partition.unroll + rests.high < Wide{1} << 64;
  if (!addsUp) undecided(trips);
  return {partition, rest};
}

Loop& Core::enterLoop(const ir::Op& op, const Partition& partition) {
  const Term count = limitOf(symbols().iteration(partition.count, 0).node());
  const auto nested = std::ranges::count(open_, count, [](const Open& open) { return open.loop->count; });
  const Term variable = symbols().iteration(count, nested);
  for (const auto& [flushed, buffer] : setting_.lessons->flushed) {
    if (flushed != &op || probing_) continue;
    carry(loop(), buffer);
    state().memory.reset(buffer, state().memory.contents(buffer, loop()), loop());
  }
  Loop& entered = outcome_.loops.emplace_back(Loop{&op, loop(), count, variable,
                                                   partition.reversed ? count - wide(1) - variable : variable,
                                                   partition.unroll, state().ordering.enterLoop()});
  open_.push_back({&entered, outcome_.footprints.size(), state().specials});
  iterations_.push_back(variable);
  return entered;
}

void Core::carry(const Loop* innermost, isa::BufferId buffer) {
  for (const Loop* each = innermost; each != nullptr; each = each->outer) {
    setting_.lessons->flushed.emplace(each->op, buffer);
    setting_.lessons->carried.emplace(each->op, buffer);
  }
}

void Core::leaveLoop() {
  const Open open = open_.back();
  Loop& ended = *open.loop;
  op_ = ended.op;
  if (!probing_) {
    if (!state().ordering.leaveLoop(ended.handover)) undecided(ended.count);
    for (const auto& [name, value] : state().specials) {
      const auto before = open.specials.find(name);
      if (before == open.specials.end() || before->second != value)
        setting_.lessons->specials.emplace(ended.op, name);
    }
    // No access may meet a store of an earlier iteration, unless the loop carries that buffer.
    std::map<isa::BufferId, Clusters> buffers;
    std::set<isa::BufferId> written;
    for (size_t i = open.firstFootprint; i < outcome_.footprints.size(); ++i) {
      const Footprint& access = outcome_.footprints[i];
      if (setting_.lessons->carried.contains({ended.op, access.at.buffer})) continue;
      buffers[access.at.buffer].add(access);
      if (access.isStore()) written.insert(access.at.buffer);
    }
    for (const isa::BufferId buffer : written) {
      const std::vector<Cluster>& clusters = buffers[buffer].all();
      const bool isShared = std::ranges::any_of(clusters, [&](const Cluster& stores) {
        return stores.hull.isStore() && std::ranges::any_of(clusters, [&](const Cluster& later) {
                 return later.hull.at.isComputed() ||
                        mayOverlap(symbols(), stores, later, Pairing::across(ended));
               });
      });
      if (isShared) carry(&ended, buffer);
    }
  }
  open_.pop_back();
  iterations_.pop_back();
  if (outcome_.fault && open_.empty()) throw Stopped{};
}

void Core::rehearse(const std::function<void()>& body) {
  const State before = state();
  const std::set<const ir::Op*> reported = reported_;
  const std::optional<Fault> fault = outcome_.fault;
  const std::array sizes{outcome_.risks.size(), outcome_.flagsSetTwice.size(), outcome_.footprints.size(),
                         outcome_.loops.size()};
  body();
  state() = before;
  reported_ = reported;
  outcome_.fault = fault;
  outcome_.risks.resize(sizes[0]);
  outcome_.flagsSetTwice.resize(sizes[1]);
  outcome_.footprints.resize(sizes[2]);
  outcome_.loops.resize(sizes[3]);
}

void Core::probe(const std::function<void()>& body) {
  const bool outer = std::exchange(probing_, true);
  rehearse(body);
  probing_ = outer;
}

}  // namespace lanesmith::exec

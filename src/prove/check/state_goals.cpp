// What a target can leave wrong for its caller while it leaves the same bytes as its source.
#include <algorithm>

#include <fmt/format.h>

#include "exec/naming.h"
#include "isa/state.h"
#include "prove/check/coverage.h"
#include "prove/check/goals.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using exec::Footprint;
using term::Term;
using term::wide;

Goal leaving(const Runs& runs, const std::string& message, Term when) {
  return Goal::avoiding(
      Side::Target, {exec::Fault::Kind::Hazard, runs.question().target->function().location, message}, when);
}

/// The two may start from different values. A bit that the source leaves alone must be left alone, and a bit
/// that it changes must end the same.
Goal ctrlGoal(const Runs& runs) {
  const Term source = runs.source.state.specials.at("ctrl");
  const Term changed = source ^ wide(runs.question().function().entryCtrl);
  const Term expected = (changed & source) | (~changed & wide(runs.question().target->function().entryCtrl));
  const Term actual = runs.target->state.specials.at("ctrl");
  const bool startAlike =
      runs.question().function().entryCtrl == runs.question().target->function().entryCtrl;
  return {Goal::Kind::Ctrl, startAlike ? source : expected, actual,
          exec::Position::fixed(isa::kUnifiedBuffer, 0)};
}

bool isComplete(const Footprint& access, isa::Pipe waiter, const exec::Clock& awaited) {
  const isa::Pipe pipe = access.stamp.pipe;
  return awaited[static_cast<size_t>(pipe)] > access.stamp.epoch ||
         (pipe == waiter && !exec::isTransfer(pipe));
}

/// What one pipe of the source has done to one buffer, as one waiter sees it.
struct Progress {
  bool anyComplete = false;
  bool anyInFlight = false;
  Coverage touched;
  Coverage stored;
};

void addInFlight(Runs& runs, const exec::Pipes::Waiter& waiter, std::vector<Goal>& goals) {
  const exec::Clock ours = runs.source.state.ordering.pipes().awaited(waiter);
  const exec::Clock theirs = runs.target->state.ordering.pipes().awaited(waiter);
  std::map<std::pair<isa::Pipe, isa::BufferId>, Progress> source;
  for (const Footprint& access : runs.source.footprints) {
    Progress& progress = source[{access.stamp.pipe, access.at.buffer}];
    (isComplete(access, waiter.pipe, ours) ? progress.anyComplete : progress.anyInFlight) = true;
  }
  for (const Footprint& access : runs.source.footprints) {
    Progress& progress = source[{access.stamp.pipe, access.at.buffer}];
    if (!progress.anyComplete || isComplete(access, waiter.pipe, ours)) continue;
    progress.touched.add(access);
    if (access.isStore()) progress.stored.add(access);
  }
  for (const Footprint& access : runs.target->footprints) {
    if (isComplete(access, waiter.pipe, theirs)) continue;
    const isa::BufferId buffer = access.at.buffer;
    const Progress& progress = source[{access.stamp.pipe, buffer}];
    const bool isAwaited =
        progress.anyComplete || (exec::isTransfer(access.stamp.pipe) && !progress.anyInFlight);
    // A caller cannot know which bytes of GM or of scratch space are in flight, so it waits for the pipe.
    const bool byBytes = runs.question().compares(buffer) &&
                         (buffer == isa::kUnifiedBuffer ||
                          runs.question().function().argumentType(buffer).space == ir::Space::Unified);
    if (!isAwaited) continue;
    if (progress.anyInFlight && !byBytes) {
      runs.reliance.notes.insert(
          fmt::format("the source leaves a transfer on {} in flight, so its caller waits for all of them "
                      "before it uses that buffer",
                      exec::nameOf(runs.question().function(), buffer)));
      continue;
    }
    const Term when = (access.isStore() ? progress.stored : progress.touched).misses(access);
    if (when.is(0)) continue;
    const std::string_view how = !waiter.signal ? ""
                                 : std::get<0>(*waiter.signal) == isa::Sync::Kind::Acquire
                                     ? " that takes the lock"
                                     : " that waits for the flag";
    goals.push_back(Goal::avoiding(
        Side::Target,
        {exec::Fault::Kind::Hazard, access.op->location,
         fmt::format(
             "{} may still be {} {} when a caller's {}{} goes on, and the source has finished by then",
             access.op->name, access.isStore() ? "writing" : "reading",
             exec::nameOf(runs.question().function(), buffer), spelling(waiter.pipe), how),
         buffer, access.at.offset},
        when));
    if (when.is(1)) return;
  }
}

}  // namespace

std::vector<Goal> registerGoals(Runs& runs) {
  std::vector<Goal> goals{ctrlGoal(runs)};
  const auto& ours = runs.source.state.specials;
  const auto& theirs = runs.target->state.specials;
  std::set<std::string> names;
  for (const auto* specials : {&ours, &theirs}) {
    for (const auto& [name, value] : *specials) names.insert(name);
  }
  names.erase("ctrl");
  for (const std::string& name : names) {
    const Term differs =
        ne(ours.contains(name) ? ours.at(name) : wide(0), theirs.contains(name) ? theirs.at(name) : wide(0));
    if (differs.is(0)) continue;
    const isa::SpecialRegister declared = specialRegister(runs.question().source->isa(), name);
    if (declared.isScratch && !ours.contains(name)) {
      runs.reliance.notes.insert(
          fmt::format("no caller needs {}, which the target changes", declared.meaning));
    } else {
      goals.push_back(
          leaving(runs, fmt::format("{} is not left as the source leaves it", declared.meaning), differs));
    }
  }
  return goals;
}

std::vector<Goal> signalGoals(Runs& runs) {
  std::vector<Goal> goals;
  std::map<exec::Signal, int64_t> excused;
  for (const auto& [flag, fault] : runs.source.flagsSetTwice) ++excused[flag];
  for (const auto& [flag, fault] : runs.target->flagsSetTwice) {
    if (--excused[flag] < 0) goals.push_back(Goal::avoiding(Side::Target, fault, term::boolean(true)));
  }
  if (runs.source.state.ordering.pipes().unsettled() != runs.target->state.ordering.pipes().unsettled()) {
    goals.push_back(
        leaving(runs,
                "the flags that are left set and the locks that are left held are not those that the source "
                "leaves, so a later wait would pass too early or never",
                term::boolean(true)));
  }
  return goals;
}

std::vector<Goal> completionGoals(Runs& runs) {
  std::vector<Goal> goals;
  const auto isTransfer = [](const Footprint& access) { return exec::isTransfer(access.stamp.pipe); };
  const exec::Pipes& pipes = runs.source.state.ordering.pipes();
  for (const exec::Pipes::Waiter& waiter : pipes.waiters()) {
    if (pipes.awaited(waiter) != exec::Clock{} || std::ranges::any_of(runs.target->footprints, isTransfer))
      addInFlight(runs, waiter, goals);
  }
  return goals;
}

}  // namespace lanesmith::prove

#include "prove/check/checker.h"

#include <algorithm>

namespace lanesmith::prove {
namespace {

/// Each round is sound by itself, so stopping early only leaves the domain wider.
constexpr int kMostRounds = 4;

}  // namespace

Checker::Checker(Trial& trial, Lemmas& lemmas, Domain::Listener listener)
    : trial_(trial), discharger_(trial, lemmas), listener_(std::move(listener)), isEmpty_(trial.isEmpty()) {}

std::optional<exec::Outcome> Checker::runSource(exec::Setting::Data data) {
  for (int round = 1; !isEmpty_; ++round) {
    const exec::Lessons before = trial_.lessons[0];
    exec::Outcome source = trial_.run(Side::Source, data);
    const Domain::Change change = Domain::narrow(trial_, source, listener_);
    isEmpty_ = change == Domain::Change::Empty;
    if (change == Domain::Change::None || (!isEmpty_ && round == kMostRounds)) return source;
    // With more facts, accesses may turn out to be apart.
    trial_.lessons[0] = before;
  }
  return std::nullopt;
}

std::optional<exec::Outcome> Checker::survey() { return runSource(exec::Setting::Data::Unknown); }

void Checker::prepare(bool withData) {
  goals_.reset();
  runs_.reset();
  cursors_ = {};
  using enum exec::Setting::Data;
  std::optional<exec::Outcome> source =
      runSource(withData || trial_.question().target != nullptr ? Followed : Unknown);
  if (!source) return;
  runs_.emplace(trial_, std::move(*source));
  std::vector<Entry> all;
  for (const Obligation& obligation : obligationsOf(*runs_)) {
    for (Goal& goal : obligation.goals(*runs_)) all.push_back({std::move(goal), obligation.name});
  }
  goals_ = std::move(all);
}

std::optional<Failure> Checker::next(Effort effort, const GoalFilter& wanted) {
  for (size_t& cursor = cursors_[static_cast<size_t>(effort)]; goals_ && cursor < goals_->size();) {
    Entry& entry = (*goals_)[cursor++];
    if (entry.isProved || (wanted && !wanted(entry.goal))) continue;
    trial_.question().options.deadline.check();
    Judgement judgement = discharger_.judge(entry.goal.expected, entry.goal.actual, effort);
    entry.isProved = judgement.status == Status::Proved;
    if (!entry.isProved) return Failure{&entry.goal, entry.obligation, std::move(judgement)};
  }
  return std::nullopt;
}

std::optional<Proved> Checker::proof() const {
  if (!isEmpty_ && (!goals_ || !std::ranges::all_of(*goals_, &Entry::isProved))) return std::nullopt;
  Reliance reliance = isEmpty_ ? Reliance{} : runs_->reliance;
  if (trial_.values().omitsWraps())
    reliance.notes.insert("no offset is so large that an address of the source wraps round 64 bits");
  return Proved(trial_.values(), std::move(reliance));
}

}  // namespace lanesmith::prove

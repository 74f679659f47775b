#include "driver/optimize/proving.h"

#include <algorithm>
#include <ranges>

namespace lanesmith::driver {
namespace {

/// Proofs for one ranking. Its plans are much alike, so after a few failures the rest would fail too.
constexpr size_t kAttempts = 4;
/// A proof that ends undecided has spent its whole budget.
constexpr ptrdiff_t kMostUndecided = 2;

class Prover {
 public:
  Prover(const Workbench& bench, Proving& state) : bench_(bench), state_(state) {}

  /// Whether `selection` is proved, in which case it is kept.
  bool attempt(const Selection& selection) {
    bench_.deadline().check();
    bench_.tell("proving");
    const std::optional<ir::Function> function = bench_.assemble(selection);
    if (!function) return false;
    Attempt made = bench_.attempt(*function, bench_.deadline());
    if (!made.verdict.proved()) {
      bench_.deadline().check();
      state_.failures.push_back(std::move(made.verdict));
      return false;
    }
    state_.selection = selection;
    state_.proved = std::move(made);
    return true;
  }

  /// Adds the first plan of `ranking` that is proved. Those slower than the source are not tried.
  bool attemptEach(const Ranking& ranking, size_t site, size_t skipped) {
    Selection selection = state_.selection;
    size_t attempts = skipped;
    for (const Candidate& candidate : ranking.candidates | std::views::drop(skipped)) {
      if (!candidate.plan || attempts == kAttempts || isHopeless()) return false;
      // What leaves a proof undecided is the shape of the loops, and one loop is the simplest.
      if (std::ranges::any_of(state_.failures, isUndecided) && candidate.plan->pieces.size() > 1) continue;
      selection.plans[site] = candidate.plan;
      ++attempts;
      if (attempt(selection)) return true;
    }
    return false;
  }

  [[nodiscard]] bool isHopeless() const {
    return std::ranges::any_of(state_.failures, sourceFaults) ||
           std::ranges::count_if(state_.failures, isUndecided) >= kMostUndecided;
  }

 private:
  static bool isUndecided(const prove::Verdict& verdict) {
    return std::holds_alternative<prove::Unknown>(verdict.outcome);
  }

  const Workbench& bench_;
  Proving& state_;
};

}  // namespace

bool sourceFaults(const prove::Verdict& verdict) {
  const auto* faulty = std::get_if<prove::Faulty>(&verdict.outcome);
  return faulty != nullptr && faulty->side == prove::Side::Source;
}

Proving proveBest(const Workbench& bench, Shortlist& shortlist) {
  Proving state{bench.nothing()};
  Prover prover(bench, state);
  const Selection& best = shortlist.best();
  try {
    if (!best.changesAnything() || prover.attempt(best)) return state;
    const bool alone = best.plans.size() == 1 && !best.tidyAll;
    for (size_t site = 0; site < best.plans.size() && !prover.isHopeless(); ++site) {
      if (!best.plans[site]) continue;
      if (prover.attemptEach(shortlist.ranking(site), site, alone ? 1 : 0)) continue;
      if (!prover.isHopeless()) prover.attemptEach(shortlist.fallbacks(site), site, 0);
    }
  } catch (const OutOfTime&) {
    state.late = true;
  }
  return state;
}

}  // namespace lanesmith::driver

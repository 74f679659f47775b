#include "driver/optimize/restructure.h"

#include <algorithm>
#include <deque>
#include <set>

#include <fmt/format.h>

#include "driver/optimize/proving.h"
#include "opt/optimizer.h"
#include "rules/price.h"
#include "support/sort.h"

namespace lanesmith::driver {
namespace {

using opt::Capabilities;
using opt::Capability;

/// The shares of the remaining time by which searching and proving must end.
constexpr double kSearchShare = 0.35;
constexpr double kProofShare = 0.75;
constexpr int kAttempts = 5;
/// What Z3 may spend on a proof of other loops. One that needs more usually needs many minutes.
constexpr int64_t kSolverEffort = 40'000'000;

/// The hardest to prove come first. After a failed proof, the first two that were used are left out in turn.
constexpr std::array kSuspects{Capability::Split,      Capability::Pipeline, Capability::Algebra,
                               Capability::Reductions, Capability::Banks,    Capability::Shuffles,
                               Capability::Streams,    Capability::Fuse,     Capability::Jam,
                               Capability::Forward,    Capability::Hoist,    Capability::Unroll};
constexpr int kSuspectsTried = 2;

class Restructurer {
 public:
  Restructurer(const Workbench& bench, const isa::Isa& isa, const cost::Timing& timing)
      : bench_(bench),
        isa_(isa),
        timing_(timing),
        searchDeadline_(bench.deadline().share(kSearchShare)),
        proofDeadline_(bench.deadline().share(kProofShare)) {}

  void run(const Shortlist& shortlist, Restructured& result) {
    const Selection& chains = shortlist.best();
    const bool lowers = chains.changesAnything();
    const std::optional<ir::Function> lowered = lowers ? bench_.assemble(chains) : bench_.scoped();
    if (!lowered || lowered->isLogical()) return;
    incumbent_ = bench_.predict(*lowered, false, searchDeadline_);
    addSeed(*lowered, chains);
    if (lowers && !bench_.source().isLogical()) addSeed(bench_.scoped(), bench_.nothing());
    if (const std::optional<Selection> steadier = shortlist.steadier()) {
      if (const std::optional<ir::Function> other = bench_.assemble(*steadier))
        addSeed(*other, *steadier, true);
    }
    for (const auto& [op, reason] : seeds_.front().optimizer->refusals())
      result.left.push_back(
          {op->location, fmt::format("the loops of this scope, since `{}` {}", op->name, reason)});

    noteOpportunities(result);

    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      result.late =
          std::ranges::any_of(seeds_, [](const Seed& seed) { return seed.optimizer->ranOutOfTime(); });
      std::optional<Entry> best = takeBest();
      if (!best || prove(*best, result)) return;
      int tried = 0;
      for (const Capability suspect : kSuspects) {
        if (best->candidate.used()[bit(suspect)] && tried++ < kSuspectsTried)
          search(*best->seed, Capabilities(best->enabled).reset(bit(suspect)));
      }
    }
  }

 private:
  /// A kernel to start from.
  struct Seed {
    std::unique_ptr<opt::Optimizer> optimizer;
    Selection selection;
    bool isSteadier = false;
    std::set<uint64_t> searched;
  };
  struct Entry {
    Seed* seed;
    Capabilities enabled;
    opt::Candidate candidate;
    cost::Cost cost;
  };

  [[nodiscard]] int marginOf(const Seed& seed) const {
    return bench_.options().margin + (seed.isSteadier ? kSteadierAllowance : 0);
  }

  void noteOpportunities(Restructured& result) const {
    if (searchDeadline_.secondsLeft() <= 0) return;
    const int64_t gain = seeds_.front().optimizer->gainIfNansEqual();
    if (!isNear(incumbent_.cycles() + gain, incumbent_.cycles()))
      result.opportunities.push_back({"--nans-equal", gain});
  }

  void addSeed(const ir::Function& function, const Selection& selection, bool isSteadier = false) {
    const OptimizeOptions& given = bench_.options();
    opt::Options options{given.cost,
                         bench_.arguments(),
                         given.proof.compareOnly,
                         given.proof.nansEqual,
                         isCpp(given.target) ? opt::Scalars::Narrow : opt::Scalars::Index,
                         kDefaultMargin};
    options.cost.deadline = searchDeadline_;
    if (given.destination) options.sizes = opt::kReadableSizes;
    search(seeds_.emplace_back(Seed{std::make_unique<opt::Optimizer>(isa_, timing_, function, options),
                                    selection, isSteadier}),
           ~given.without);
  }

  void search(Seed& seed, Capabilities enabled) {
    if (!seed.searched.insert(enabled.to_ullong()).second) return;
    bench_.tell("searching loop nests");
    std::optional<opt::Candidate> candidate = seed.optimizer->search(enabled);
    if (!candidate) return;
    cost::Cost cost = bench_.predict(candidate->function, false, proofDeadline_);
    const bool isNew = std::ranges::none_of(
        failed_, [&](const auto& each) { return each == std::pair(candidate->used(), cost.cycles()); });
    const bool competes = seed.isSteadier
                              ? isNear(cost.cycles(), incumbent_.cycles(), marginOf(seed))
                              : &seed == &seeds_.front() || !isNear(incumbent_.cycles(), cost.cycles());
    if (isNew && competes) entries_.push_back({&seed, enabled, std::move(*candidate), std::move(cost)});
  }

  /// By the scenario rule. None if that keeps the kernel with only its chains lowered.
  std::optional<Entry> takeBest() {
    if (entries_.empty()) return std::nullopt;
    sortStably(entries_, [](const Entry& each) { return each.cost.cycles(); });
    const auto isFinalist = [&](const cost::Cost& cost, const Seed& seed) {
      return isNear(cost.cycles(), entries_.front().cost.cycles(), marginOf(seed));
    };
    std::vector<rules::Prices> prices;
    std::vector<size_t> finalists;
    for (size_t i = 0; i < entries_.size(); ++i) {
      if (!isFinalist(entries_[i].cost, *entries_[i].seed)) continue;
      prices.push_back(pricesOf(entries_[i].cost));
      finalists.push_back(i);
    }
    const bool hasOwnEntry = std::ranges::count(entries_, &seeds_.front(), &Entry::seed) > 0;
    if (!hasOwnEntry && isFinalist(incumbent_, seeds_.front())) prices.push_back(pricesOf(incumbent_));
    const size_t best = rules::choosePrices(prices);
    if (best == finalists.size()) return std::nullopt;
    Entry taken = std::move(entries_[finalists[best]]);
    entries_.erase(entries_.begin() + static_cast<ptrdiff_t>(finalists[best]));
    return taken;
  }

  /// `ave` has no streams, so its text may cost more than the candidate did.
  [[nodiscard]] bool losesAsWritten(const Attempt& attempt) const {
    return bench_.options().target == Target::Ave &&
           bench_.predict(attempt.function, true, proofDeadline_).cycles() > incumbent_.cycles();
  }

  /// Returns whether the search is over.
  bool prove(Entry& entry, Restructured& result) {
    bench_.tell("proving");
    failed_.emplace_back(entry.candidate.used(), entry.cost.cycles());
    std::erase_if(entries_, [&](const Entry& other) {
      return std::pair(other.candidate.used(), other.cost.cycles()) == failed_.back();
    });
    try {
      Attempt attempt = bench_.attempt(entry.candidate.function, proofDeadline_, kSolverEffort);
      if (sourceFaults(attempt.verdict)) return true;
      if (attempt.verdict.proved()) {
        if (losesAsWritten(attempt)) return false;
        result.proved = std::move(attempt);
        result.selection = entry.seed->selection;
        result.isSteadier = entry.seed->isSteadier;
        result.transformations = std::move(entry.candidate.transformations);
        return true;
      }
      proofDeadline_.check();
      result.rejected.push_back(attempt.verdict.describe());
    } catch (const Error& error) {
      // The language to write has no form for one of its instructions.
      result.rejected.push_back(error.message());
    }
    return false;
  }

  const Workbench& bench_;
  const isa::Isa& isa_;
  const cost::Timing& timing_;
  Deadline searchDeadline_;
  Deadline proofDeadline_;
  cost::Cost incumbent_;
  std::deque<Seed> seeds_;
  std::vector<Entry> entries_;
  std::vector<std::pair<Capabilities, int64_t>> failed_;  ///< What each used, and its cycles.
};

}  // namespace

Restructured restructure(const Workbench& bench, const isa::Isa& isa, const cost::Timing& timing,
                         const Shortlist& chains) {
  Restructured result;
  try {
    Restructurer(bench, isa, timing).run(chains, result);
  } catch (const OutOfTime&) {
    result.late = true;
  }
  return result;
}

}  // namespace lanesmith::driver

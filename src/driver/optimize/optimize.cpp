#include "driver/optimize/optimize.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "driver/optimize/bound.h"
#include "driver/optimize/ranking.h"
#include "ir/ascendnpu.h"

namespace lanesmith::driver {
namespace {

/// The shares of the time by which searching and ranking must end, so that a proof still fits.
constexpr double kSearchShare = 0.4;
constexpr double kRankShare = 0.6;
/// Proofs for one ranking. Its plans are much alike, so after a few failures the rest would fail too.
constexpr size_t kAttempts = 4;

bool sourceFaults(const prove::Verdict& verdict) {
  const auto* faulty = std::get_if<prove::Faulty>(&verdict.outcome);
  return faulty != nullptr && faulty->side == prove::Side::Source;
}

search::Searcher searcherFor(const isa::Isa& isa, const cost::Timing& timing, Target target) {
  if (target != Target::Ave) return {isa, timing};
  return {isa, timing, [](const isa::Form& form) {
            std::vector<ir::Element> elements;
            for (const auto& types : {form.operands, form.results}) {
              for (const ir::Type& type : types) {
                if (lift::isVector(type)) elements.push_back(type.element);
              }
            }
            return ir::ascendnpu::hasInstruction(form.name, form.attributes, elements);
          }};
}

std::string describe(const lift::Plan& plan) {
  std::vector<std::string> pieces;
  for (const auto& [posed, lowering] : plan.pieces) {
    pieces.push_back(fmt::format("{} at a time{}: {}", posed->units, posed->problem.prefix ? ", masked" : "",
                                 search::summarize(lowering)));
  }
  return pieces.empty() ? "nothing" : fmt::to_string(fmt::join(pieces, "; then "));
}

class Job {
 public:
  Job(const isa::Isa& isa, const cost::Timing& timing, const NamedText& file, const ir::Function& source,
      const OptimizeOptions& options)
      : timing_(timing),
        file_(file),
        source_(source),
        options_(options),
        deadline_(options.proof.deadline),
        rankDeadline_(deadline_.atMost(deadline_.secondsLeft() * kRankShare)),
        solutions_(searcherFor(isa, timing, options.target),
                   deadline_.atMost(deadline_.secondsLeft() * kSearchShare)),
        bench_(isa, timing, file, source, options),
        sites_(bench_.lifted().sites),
        selection_(bench_.nothing()) {}

  Optimized run() && {
    if (!cost::isLogical(source_)) result_.before = bench_.predict(source_, false, deadline_);
    for (size_t site = 0; site < sites_.size(); ++site) search(site);
    requirePhysical();
    for (size_t site = 0; site < sites_.size(); ++site) choose(site);
    considerTidying();
    std::optional<Attempt> proved;
    try {
      proved = prove();
    } catch (const OutOfTime&) {
      result_.stop = search::Stop::Deadline;
      proved = std::move(lastProved_);
    }
    settle(std::move(proved));
    report();
    return std::move(result_);
  }

 private:
  void tell(std::string_view what, size_t site) const {
    if (options_.progress) options_.progress(fmt::format("{} chain {} of {}", what, site + 1, sites_.size()));
  }

  [[nodiscard]] bool isLogical(size_t site) const {
    const ir::Op& store = *sites_[site].runs.front().stores.front();
    return std::ranges::any_of(store.operands, [&](ir::ValueId operand) {
      return lift::isLogical(bench_.analysis().typeOf(operand));
    });
  }

  std::vector<Planner> plannersOf(const std::vector<lift::Run>& runs) {
    std::vector<Planner> planners;
    for (const lift::Run& run : runs)
      planners.emplace_back(bench_.analysis(), run, solutions_, options_.proof.overRead);
    return planners;
  }

  /// A logical site takes any plan at first, since the others cannot be costed around it otherwise.
  void search(size_t site) {
    tell("searching", site);
    std::vector<Planner>& planners = planners_.emplace_back(plannersOf(sites_[site].runs));
    const auto anyPlan = [&]() -> std::optional<lift::Plan> {
      for (const Planner& planner : planners) {
        if (std::vector<lift::Plan> plans = planner.plans(); !plans.empty()) return std::move(plans.front());
      }
      return std::nullopt;
    };
    if (!anyPlan()) planners = plannersOf(sites_[site].fallbacks);
    std::optional<lift::Plan> plan = anyPlan();
    for (const Planner& planner : planners) {
      for (const Planner::Tiling& tiling : planner.tilings())
        result_.stop = std::max(result_.stop, tiling.result->stop);
    }
    if (!plan) {
      const std::string& why = solutions_.refusal();
      left_.push_back(
          {sites_[site].runs.front().stores.front(),
           "is part of a chain for which no lowering was found" + (why.empty() ? "" : ": " + why)});
    }
    if (isLogical(site)) selection_.plans[site] = std::move(plan);
  }

  /// A logical kernel is lowered whole or not at all.
  void requirePhysical() const {
    if (result_.before) return;
    Selection everything = selection_;
    everything.tidyAll = true;
    const std::optional<ir::Function> lowered = bench_.assemble(everything);
    if (!lowered || !cost::isLogical(*lowered)) return;
    if (result_.stop == search::Stop::Deadline) throw OutOfTime();
    for (const auto& obstacles : {bench_.lifted().obstacles, left_}) {
      for (const auto& [op, reason] : obstacles) {
        throw Error(
            op->location,
            fmt::format("cannot lower this kernel: `{}` {}. Lower it with PTOAS first, and optimize the VPTO",
                        op->name, reason));
      }
    }
    throw Error(source_.location,
                "cannot lower this kernel: its logical vectors do not all go from memory to memory");
  }

  void choose(size_t site) {
    tell("ranking", site);
    const Ranking& ranking = rankings_.emplace_back(
        rank(bench_, planners_[site], selection_, site, !isLogical(site), rankDeadline_));
    if (!ranking.complete) result_.stop = search::Stop::Deadline;
    if (!ranking.candidates.empty()) selection_.plans[site] = ranking.candidates.front().plan;
  }

  /// Scopes in which nothing was lifted may still gain from hoisting.
  void considerTidying() {
    Selection tidied = selection_;
    tidied.tidyAll = true;
    const std::optional<ir::Function> with = bench_.assemble(tidied);
    const std::optional<ir::Function> without = bench_.assemble(selection_);
    if (!with || !without) return;
    try {
      selection_.tidyAll =
          cost::isLogical(*without) || bench_.predict(*with, true, rankDeadline_).cycles() * 100 <
                                           bench_.predict(*without, true, rankDeadline_).cycles() * 98;
    } catch (const OutOfTime&) {
      result_.stop = search::Stop::Deadline;
    }
  }

  /// Whether `selection` is proved, in which case it becomes the last that was.
  bool tryToProve(const Selection& selection) {
    deadline_.check();
    if (options_.progress) options_.progress("proving");
    const std::optional<ir::Function> function = bench_.assemble(selection);
    if (!function) return false;
    Attempt attempt = bench_.attempt(*function);
    result_.verdict = attempt.verdict;
    if (!attempt.verdict.proved()) {
      deadline_.check();
      result_.rejected.push_back(attempt.verdict.describe());
      return false;
    }
    selection_ = selection;
    lastProved_ = std::move(attempt);
    return true;
  }

  /// Adds to `selection_` the first of `ranking` that is proved. Those slower than the source are not tried.
  bool proveFirst(const Ranking& ranking, size_t site, size_t skipped) {
    Selection selection = selection_;
    for (size_t i = skipped; i < std::min(ranking.candidates.size(), kAttempts); ++i) {
      selection.plans[site] = ranking.candidates[i].plan;
      if (!selection.plans[site] || sourceFaults(result_.verdict)) return false;
      if (tryToProve(selection)) return true;
    }
    return false;
  }

  /// Tries the best of every site at once. If that fails, it builds the kernel up from the source site by
  /// site.
  std::optional<Attempt> prove() {
    const Selection best = std::exchange(selection_, bench_.nothing());
    if (!best.changesAnything() || tryToProve(best)) return std::move(lastProved_);
    for (size_t site = 0; site < sites_.size(); ++site) {
      if (!best.plans[site] || proveFirst(rankings_[site], site, sites_.size() == 1 && !best.tidyAll ? 1 : 0))
        continue;
      if (sourceFaults(result_.verdict)) break;
      const std::vector<Planner> planners = plannersOf(sites_[site].fallbacks);
      proveFirst(rank(bench_, planners, best, site, !isLogical(site), deadline_), site, 0);
    }
    return std::move(lastProved_);
  }

  /// With nothing better proved, a physical kernel comes out as it went in, in the language asked for.
  void settle(std::optional<Attempt> proved) {
    if (sourceFaults(result_.verdict)) return;
    result_.changed = proved && !cost::isLogical(proved->function);
    if (!result_.changed && !result_.before) {
      if (result_.verdict.proved() || result_.rejected.empty()) throw OutOfTime();
      result_.verdict = {
          prove::Unknown{"no lowering could be proved; the last attempt gave " + result_.rejected.back()}};
      return;
    }
    if (!result_.changed) {
      selection_ = bench_.nothing();
      proved = bench_.attempt(source_);
      if (bench_.inputIsOutput() && !sourceFaults(proved->verdict)) {
        proved = {file_.text, source_, {prove::Equivalent{"every input, since the text is unchanged"}}};
      }
    }
    result_.verdict = std::move(proved->verdict);
    if (!result_.verdict.proved()) return;
    result_.text = std::move(proved->text);
    result_.function = std::move(proved->function);
    result_.after = result_.changed ? bench_.predict(result_.function, false, {}) : result_.before;
  }

  void report() {
    bool exhausted = !sites_.empty() && left_.empty() && result_.rejected.empty() &&
                     result_.stop != search::Stop::Deadline;
    double busy = 0;
    for (size_t site = 0; site < sites_.size(); ++site) {
      const std::optional<lift::Plan>& plan = selection_.plans[site];
      const lift::Run& run = plan ? *plan->run : sites_[site].runs.back();
      Chain& chain = result_.chains.emplace_back(
          Chain{run.anchor->location, lift::describe(bench_.analysis(), run), plan ? describe(*plan) : ""});
      for (const Planner& planner : planners_[site]) {
        for (const Planner::Tiling& tiling : planner.tilings()) {
          exhausted &= tiling.result->optimality != search::Optimality::BestFound;
          if (chain.searched.empty()) chain.searched = tiling.result->searched;
        }
      }
      std::ranges::move(frontOf(rankings_[site], static_cast<int>(site), plan),
                        std::back_inserter(result_.front));
      // Chains may keep different units busy, so their bounds do not add up.
      busy = std::max(busy, portBound(bench_.analysis(), planners_[site], options_.cost));
    }
    for (const auto& obstacles : {bench_.lifted().obstacles, left_}) {
      for (const auto& [op, reason] : obstacles)
        result_.left.push_back({op->location, fmt::format("`{}` {}", op->name, reason)});
    }
    if (busy > 0)
      result_.lowerBound = static_cast<int64_t>(busy) + cost::overheadOf(timing_.scenarios().front());
    if (exhausted && result_.left.empty()) result_.optimality = search::Optimality::BestInClass;
    if (result_.after && result_.after->cycles() <= result_.lowerBound)
      result_.optimality = search::Optimality::MeetsBound;
  }

  const cost::Timing& timing_;
  const NamedText& file_;
  const ir::Function& source_;
  const OptimizeOptions& options_;
  Deadline deadline_;
  Deadline rankDeadline_;
  Solutions solutions_;
  Workbench bench_;
  const std::vector<lift::Site>& sites_;

  std::vector<std::vector<Planner>> planners_;  ///< By site, as are the rankings.
  std::vector<Ranking> rankings_;
  std::vector<lift::Obstacle> left_;
  Selection selection_;
  std::optional<Attempt> lastProved_;
  Optimized result_;
};

}  // namespace

Target defaultTarget(ir::Language language) {
  return language == ir::Language::Cce         ? Target::Cce
         : language == ir::Language::AscendNpu ? Target::Ave
                                               : Target::Vpto;
}

Optimized optimize(const isa::Isa& isa, const cost::Timing& timing, const NamedText& file,
                   const ir::Function& source, const OptimizeOptions& options) {
  return Job(isa, timing, file, source, options).run();
}

}  // namespace lanesmith::driver

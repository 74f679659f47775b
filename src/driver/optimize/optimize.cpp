#include "driver/optimize/optimize.h"

#include <algorithm>
#include <exception>
#include <utility>

#include <fmt/ranges.h>

#include "cost/scalars.h"
#include "driver/optimize/bound.h"
#include "driver/optimize/preface.h"
#include "driver/optimize/proving.h"
#include "driver/optimize/restructure.h"
#include "search/lift/extremes.h"

namespace lanesmith::driver {
namespace {

/// Costing the input and the output is worth this long, even at the deadline.
constexpr double kCostSeconds = 0.4;

std::string describe(const lift::Plan& plan) {
  std::vector<std::string> pieces;
  for (const auto& [posed, lowering] : plan.pieces) {
    pieces.push_back(fmt::format("{} at a time{}: {}", posed->units, posed->problem.prefix ? ", masked" : "",
                                 search::summarize(lowering)));
  }
  return pieces.empty() ? "nothing" : fmt::to_string(fmt::join(pieces, "; then "));
}

cost::Cost costOf(const Workbench& bench, const ir::Function& function) {
  const Deadline& deadline = bench.deadline();
  return bench.predict(function, false,
                       deadline.secondsLeft() < kCostSeconds ? Deadline::after(kCostSeconds) : deadline);
}

/// With nothing better proved, a physical kernel comes out as it went in, in the language asked for.
Attempt withoutChange(const Workbench& bench, const NamedText& file, const Proving& proving,
                      std::string& unchecked) {
  if (!proving.failures.empty() && sourceFaults(proving.failures.back()))
    return {.verdict = proving.failures.back()};
  if (bench.source().isLogical()) {
    if (proving.late) throw OutOfTime();
    const std::string why = proving.failures.empty()
                                ? "none fits the register files"
                                : "the last attempt gave " + proving.failures.back().describe();
    return {.verdict = {prove::Unknown{"no lowering was proved; " + why}}};
  }
  if (!bench.options().checksUnchanged) return {.verdict = {prove::Unknown{"the text is unchanged"}}};
  Attempt checked = bench.destination() && bench.inputIsOutput()
                        ? Attempt{.verdict = bench.prove(bench.source(), bench.options().proof)}
                        : bench.attempt(bench.source(), bench.deadline());
  if (!bench.inputIsOutput() || sourceFaults(checked.verdict)) return checked;
  if (!checked.verdict.proved()) {
    // The same text does the same, so all that the proof left open is whether that includes a fault.
    const auto* unknown = std::get_if<prove::Unknown>(&checked.verdict.outcome);
    unchecked =
        unknown != nullptr ? unknown->reason : "what the kernel writes is not determined by its inputs";
    checked.verdict.outcome = prove::Unknown{"the text is unchanged, and is not known to be free of faults"};
  }
  return {file.text, bench.source(), std::move(checked.verdict)};
}

/// Adds the chains, their fronts, and how good the result is known to be.
void assess(const Workbench& bench, const cost::Timing& timing, const Shortlist& shortlist,
            const Selection& selection, Optimized& result) {
  const std::vector<lift::Site>& sites = bench.lifted().sites;
  bool exhausted = !sites.empty() && !bench.isConfined() && result.left.empty() && result.rejected.empty() &&
                   result.stop != search::Stop::Deadline;
  double busy = 0;
  for (size_t site = 0; site < sites.size(); ++site) {
    const std::optional<lift::Plan>& plan = selection.plans[site];
    const lift::Run& run = plan ? *plan->run : sites[site].runs.back();
    Chain& chain = result.chains.emplace_back(
        Chain{run.anchor->location, lift::describe(bench.analysis(), run), plan ? describe(*plan) : ""});
    for (const Planner& planner : shortlist.planners(site)) {
      for (const Planner::Tiling& tiling : planner.tilings()) {
        exhausted &= tiling.result->optimality != search::Optimality::BestFound;
        // Wider tiles are searched less deeply, so what the last claims holds of all.
        if (!tiling.result->searched.empty()) chain.searched = tiling.result->searched;
      }
    }
    if (plan) chain.steadier = shortlist.ranking(site).steadier;
    // The loops may have been restructured since the chain was ranked.
    if (chain.steadier && result.after)
      chain.steadier->chosenCycles =
          std::ranges::find(result.after->scenarios, chain.steadier->scenario, &cost::Prediction::scenario)
              ->cycles;
    std::ranges::move(frontOf(shortlist.ranking(site), static_cast<int>(site), plan),
                      std::back_inserter(result.front));
    // Chains may keep different units busy, so their bounds do not add up.
    busy = std::max(busy, portBound(bench.analysis(), shortlist.planners(site), bench.options().cost));
  }
  const auto onlySchedules = [](const opt::Transformation& each) {
    return each.capability == opt::Capability::Jam || each.capability == opt::Capability::Pipeline;
  };
  // The bound and the class of the search speak of the chains as they were lifted.
  if (!std::ranges::all_of(result.transformations, onlySchedules)) return;
  if (busy > 0) result.lowerBound = static_cast<int64_t>(busy) + cost::overheadOf(timing.scenarios().front());
  if (exhausted) result.optimality = search::Optimality::BestInClass;
  if (result.after && result.after->cycles() <= result.lowerBound)
    result.optimality = search::Optimality::MeetsBound;
}

/// Puts the comment and the tests before new C++. A test is code, so the text is then proved again.
void addPreface(const Workbench& bench, const Attempt& written, Optimized& result) {
  result.version = versionOf(bench, written, result);
  result.text = bench.destination()->place(result.version);
  if (bench.options().destination || result.version.guard.empty()) return;
  result.function = bench.destination()->read(result.text);
  result.verdict = bench.prove(result.function, bench.options().proof);
  if (!result.verdict.proved()) result.text.clear();
}

Optimized optimizeOn(const Workbench& bench, const isa::Isa& isa, const cost::Timing& timing,
                     const NamedText& file) {
  const ir::Function& source = bench.source();
  Optimized result{.costing = bench.options().cost};
  if (!source.isLogical()) result.before = costOf(bench, source);
  Shortlist shortlist(bench, {isa, timing, [&](const isa::Form& form) {
                                return hasInstruction(bench.options().target, form);
                              }});
  Restructured nests = restructure(bench, isa, timing, shortlist);
  Proving proving = nests.proved ? Proving{std::move(nests.selection), std::move(nests.proved)}
                                 : proveBest(bench, shortlist);
  result.transformations = std::move(nests.transformations);
  result.opportunities = std::move(nests.opportunities);

  result.changed = proving.proved && !proving.proved->function.isLogical();
  const Attempt written =
      result.changed ? std::move(*proving.proved) : withoutChange(bench, file, proving, result.unchecked);
  result.verdict = written.verdict;
  if (result.verdict.proved() || !result.unchecked.empty()) {
    result.text = written.text;
    result.function = written.function;
    result.after = result.changed ? costOf(bench, result.function) : result.before;
  }
  result.left = shortlist.left();
  std::ranges::move(nests.left, std::back_inserter(result.left));
  result.stop = proving.late || nests.late ? search::Stop::Deadline : shortlist.stop();
  result.rejected = std::move(nests.rejected);
  for (const prove::Verdict& failure : proving.failures) result.rejected.push_back(failure.describe());
  assess(bench, timing, shortlist, result.changed ? proving.selection : bench.nothing(), result);
  if (nests.isSteadier) {
    for (Chain& chain : result.chains) chain.steadier.reset();
  }
  if (result.changed && !bench.options().destination && !bench.deadline().passed()) {
    try {
      result.lostInPlace = bench.lostInPlace(written.function, written.verdict);
    } catch (const OutOfTime&) {
      result.stop = search::Stop::Deadline;
    }
  }
  if (result.changed && bench.destination()) addPreface(bench, written, result);
  return result;
}

/// Keeps the fastest of several ways to lower a logical kernel, or else the first verdict, or else the last
/// error.
class Contest {
 public:
  void enter(const std::function<Optimized()>& way) {
    if (best_ && sourceFaults(best_->verdict)) return;
    try {
      Optimized result = way();
      if (!best_ || (result.after && (!best_->after || result.after->cycles() <= best_->after->cycles())))
        best_ = std::move(result);
    } catch (const Error&) {
      error_ = std::current_exception();
    } catch (const OutOfTime&) {
      late_ = true;
    }
  }

  [[nodiscard]] bool allRefused() const { return !best_; }
  [[nodiscard]] bool hasKernel() const { return best_ && best_->after; }

  Optimized winner() && {
    if (!best_ && late_) throw OutOfTime();
    if (!best_) std::rethrow_exception(error_);
    if (late_) best_->stop = search::Stop::Deadline;
    return std::move(*best_);
  }

 private:
  std::optional<Optimized> best_;
  std::exception_ptr error_;
  bool late_ = false;  ///< Some way ran out of its share of the time.
};

}  // namespace

Optimized optimize(const isa::Isa& isa, const cost::Timing& timing, const NamedText& file,
                   const ir::Function& source, const OptimizeOptions& given) {
  OptimizeOptions options = given;
  const exec::Program program(isa, source);
  for (const auto& [position, restriction] : prove::restrictionsOf(program, given.proof)) {
    const Range& range = restriction.range;
    if (range.high > options.cost.defaultInteger && !options.cost.arguments.contains(position)) continue;
    options.cost.leastArguments[position] = static_cast<int64_t>(range.low);
    options.cost.arguments[position] = static_cast<int64_t>(range.high);
  }
  options.cost = cost::withSizes(timing, program, options.cost);
  using lift::Grouping;
  using lift::Rote;
  const auto with = [&](const Strategy& strategy) {
    return optimizeOn(Workbench(isa, timing, file, source, options, strategy), isa, timing, file);
  };
  if (!source.isLogical()) return with({});

  const bool mayNarrow = (options.proof.noNanInputs || options.proof.nansEqual) &&
                         !options.without[bit(opt::Capability::Algebra)];
  const std::optional<ir::Function> narrowed = mayNarrow ? lift::narrowExtremes(isa, source) : std::nullopt;
  Contest contest;
  // Either kind of rote may give the faster kernel, or the only one.
  const auto enterAll = [&](bool aligned) {
    if (narrowed) contest.enter([&] { return with({.restated = &*narrowed, .expectsAlignment = aligned}); });
    if (lift::hasAwkwardOps(isa, source))
      contest.enter([&] { return with({.rote = Rote::Eagerly, .expectsAlignment = aligned}); });
    contest.enter([&] { return with({.expectsAlignment = aligned}); });
    if (contest.allRefused())
      contest.enter([&] { return with({Rote::Eagerly, Grouping::StoreByStore, nullptr, aligned}); });
  };
  const bool mayAlign =
      options.proof.infer && std::ranges::any_of(source.argumentTypes(), ir::isIntegerScalar);
  if (mayAlign) enterAll(true);
  if (!contest.hasKernel()) enterAll(false);
  return std::move(contest).winner();
}

}  // namespace lanesmith::driver

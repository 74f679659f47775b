#include "driver/optimize/optimize.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "driver/optimize/bound.h"
#include "driver/optimize/proving.h"

namespace lanesmith::driver {
namespace {

/// Costing the input and the output is worth this long, even at the deadline.
constexpr double kCostSeconds = 0.4;
/// An input that comes out unchanged needs no proof, so the search for faults in it is cut short.
constexpr double kFaultSeconds = 3;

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
Attempt withoutChange(const Workbench& bench, const NamedText& file, const Proving& proving) {
  if (!proving.failures.empty() && sourceFaults(proving.failures.back()))
    return {.verdict = proving.failures.back()};
  if (bench.source().isLogical()) {
    if (proving.late) throw OutOfTime();
    const std::string why = proving.failures.empty()
                                ? "none fits the register files"
                                : "the last attempt gave " + proving.failures.back().describe();
    return {.verdict = {prove::Unknown{"no lowering was proved; " + why}}};
  }
  if (!bench.inputIsOutput()) return bench.attempt(bench.source(), bench.deadline());
  if (proving.failures.empty()) {
    Attempt checked = bench.attempt(bench.source(), bench.deadline().atMost(kFaultSeconds));
    if (sourceFaults(checked.verdict)) return checked;
  }
  return {file.text, bench.source(), {prove::Equivalent{"every input, since the text is unchanged"}}};
}

/// Adds the chains, their fronts, and how good the result is known to be.
void assess(const Workbench& bench, const cost::Timing& timing, const Shortlist& shortlist,
            const Selection& selection, Optimized& result) {
  const std::vector<lift::Site>& sites = bench.lifted().sites;
  bool exhausted = !sites.empty() && result.left.empty() && result.rejected.empty() &&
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
    std::ranges::move(frontOf(shortlist.ranking(site), static_cast<int>(site), plan),
                      std::back_inserter(result.front));
    // Chains may keep different units busy, so their bounds do not add up.
    busy = std::max(busy, portBound(bench.analysis(), shortlist.planners(site), bench.options().cost));
  }
  if (busy > 0) result.lowerBound = static_cast<int64_t>(busy) + cost::overheadOf(timing.scenarios().front());
  if (exhausted) result.optimality = search::Optimality::BestInClass;
  if (result.after && result.after->cycles() <= result.lowerBound)
    result.optimality = search::Optimality::MeetsBound;
}

}  // namespace

Optimized optimize(const isa::Isa& isa, const cost::Timing& timing, const NamedText& file,
                   const ir::Function& source, const OptimizeOptions& options) {
  const Workbench bench(isa, timing, file, source, options);
  Optimized result;
  if (!source.isLogical()) result.before = costOf(bench, source);
  Shortlist shortlist(
      bench, {isa, timing, [&](const isa::Form& form) { return hasInstruction(options.target, form); }});
  Proving proving = proveBest(bench, shortlist);

  result.changed = proving.proved && !proving.proved->function.isLogical();
  Attempt written = result.changed ? std::move(*proving.proved) : withoutChange(bench, file, proving);
  result.verdict = std::move(written.verdict);
  if (result.verdict.proved()) {
    result.text = std::move(written.text);
    result.function = std::move(written.function);
    result.after = result.changed ? costOf(bench, result.function) : result.before;
  }
  result.left = shortlist.left();
  result.stop = proving.late ? search::Stop::Deadline : shortlist.stop();
  for (const prove::Verdict& failure : proving.failures) result.rejected.push_back(failure.describe());
  assess(bench, timing, shortlist, result.changed ? proving.selection : bench.nothing(), result);
  return result;
}

}  // namespace lanesmith::driver

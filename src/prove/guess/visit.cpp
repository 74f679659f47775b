// A goal that fails in a case is first tried at a point or two of that case, where loops have known trips. A
// point that is refuted or stays open settles the matter. If the points are proved, the case was too coarse.
#include "prove/guess/visit.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "prove/check/checker.h"
#include "prove/guess/atoms.h"
#include "prove/guess/contents.h"
#include "prove/guess/edges.h"
#include "prove/guess/planner.h"
#include "prove/guess/preconditions.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using Data = exec::Setting::Data;
using Stage = Plan::Stage;
using term::Term;

/// What a point may cost symbolically, and on one sample.
constexpr int64_t kProbeWork = 1 << 23;
constexpr int64_t kSampleWork = 1 << 26;
/// Either, where a precondition may take the place of a finding.
constexpr int64_t kInferringWork = 1 << 21;
/// Under `--infer` a case that costs more waits for the others, since one of them may rule it out.
constexpr int64_t kFirstAttemptWork = 1 << 22;
constexpr size_t kMostProbes = 6;
constexpr size_t kMostProbesOfLint = 32;
/// A remainder in an address that has at most so many values is worth taking value by value.
constexpr Wide kFewValues = 32;
constexpr Wide kAnyValues = Wide{1} << 64;
/// What a term costs, in the units of `limits::kWork`.
constexpr int64_t kTermWork = 8;

/// Thrown when the report is complete.
struct Done {};

/// Whether data decides which bytes are touched, or whether something faults.
bool obeysData(const exec::Outcome& outcome) {
  const auto isChosen = [](const exec::Footprint& access) {
    return access.at.isComputed() || isFromData(access.when) ||
           (access.mask != nullptr && std::ranges::any_of(*access.mask, term::isFromData));
  };
  return std::ranges::any_of(outcome.footprints, isChosen) ||
         std::ranges::any_of(outcome.risks, [](const exec::Risk& risk) { return isFromData(risk.when); });
}

class Visitor {
 public:
  Visitor(const Inquiry& inquiry, const Task& task, bool isProbe)
      : inquiry_(inquiry),
        question_(inquiry.question),
        plan_(task.plan),
        isProbe_(isProbe),
        trial_(question_, task.values, auditor()),
        refiner_(trial_, plan_),
        planner_(trial_, plan_, refiner_),
        checker_(trial_, inquiry.lemmas,
                 [this](Term outside, bool isBefore) { onExclusion(outside, isBefore); }) {
    trial_.guide = &planner_;
    trial_.omitsWraps = plan_.omitsWraps;
    if (isProbe) trial_.mostWork = infersForLint() ? kInferringWork : kProbeWork;
    if (isFirstAttempt()) trial_.mostWork = kFirstAttemptWork;
    trial_.onField = [this](exec::InputByte at, ir::Element type) {
      if (isProbe_ || !Question(question_).addField(at, type)) return;
      report_.field = {at, type};
      throw Done{};
    };
  }

  Report run() && {
    try {
      prove();
    } catch (Refined& refined) {
      report_.parts = std::move(refined.parts);
    } catch (const Done&) {
      report_.proved.reset();
    }
    report_.work += trial_.work() + kTermWork * static_cast<int64_t>(trial_.pool().size());
    return std::move(report_);
  }

 private:
  std::function<void(std::string)> auditor() {
    if (isProbe_ || !question_.options.emitQuery) return {};
    return [this](std::string script) { report_.audited.insert(std::move(script)); };
  }

  [[nodiscard]] bool isLint() const { return question_.target == nullptr; }
  [[nodiscard]] bool infersForLint() const { return isLint() && question_.options.infer; }
  [[nodiscard]] bool isFirstAttempt() const {
    return !isProbe_ && !isLint() && question_.options.infer && !plan_.isLong && trial_.values().depth() > 0;
  }
  [[nodiscard]] int64_t sampleWork() const { return infersForLint() ? kInferringWork : kSampleWork; }
  [[nodiscard]] bool isPoint() const { return std::ranges::all_of(trial_.integers(), &Term::isConstant); }

  void prove() {
    if (!trial_.isEmpty()) {
      refiner_.continuePinning();
      // Until the first split, the facts are the assumptions.
      if (trial_.values().depth() == 0) refiner_.regroupQuotients(factsOf(trial_.pool()));
    }
    try {
      execute();
    } catch (const exec::Undecided& undecided) {
      onUndecided(undecided);
    } catch (const LimitExceeded&) {
      if (isFirstAttempt()) {
        Plan later = plan_;
        later.isLong = true;
        refiner_.replan(std::move(later));
      }
      if (!isProbe_) throw;
      trySamples(trial_.sampleOf({}).integers);
      throw Done{};
    }
    if (const Runs* runs = checker_.runs()) observe(*runs);
    for (const Effort effort : {Effort::Quick, Effort::Full}) {
      while (const std::optional<Failure> failure = checker_.next(effort, wanted()))
        isPoint() ? onFailureAtPoint(*failure, effort) : onFailure(*failure, effort);
    }
    report_.proved = checker_.proof();
  }

  /// Runs without data are cheap, so they find the splits first.
  void execute() {
    const auto forgetLessons = [&] { trial_.lessons.fill({.carryAll = plan_.stage == Stage::Carried}); };
    while (true) {
      try {
        refiner_.forget();
        forgetLessons();
        bool needsData = true;
        if (const auto source = trial_.isEmpty() || isPoint() ? std::nullopt : checker_.survey()) {
          refiner_.unwrapIterations(*source);
          needsData = !question_.options.infer || obeysData(*source);
          if (!isLint() && !source->fault) refiner_.unwrapIterations(trial_.run(Side::Target, Data::Unknown));
        }
        if (needsData || !isLint()) forgetLessons();
        return checker_.prepare(needsData);
      } catch (const Restart&) {
        question_.options.deadline.check();
      }
    }
  }

  void onExclusion(Term outside, bool isBefore) {
    // Lint needs one such point, and tells only of the very smallest.
    const bool isNeedless = isLint() && inquiry_.hasLeftMemory && trial_.values().magnitude() > 1 &&
                            std::ranges::none_of(question_.parameters, &Parameter::constrained);
    if (isProbe_ || isNeedless) return;
    noteExclusion(trial_, outside, isBefore, report_);
    if (!isLint() && !report_.violations.empty()) throw Done{};
  }

  void observe(const Runs& runs) {
    const exec::Outcome& source = runs.source;
    report_.reliance = runs.reliance;
    for (const exec::Race& race : runs.sourceRaces) {
      for (const exec::Footprint* access : {race.earlier, race.later}) {
        if (race.kind == exec::Race::Kind::Indexed && isFromData(access->at.frame))
          indexed_.insert(access->op);
      }
    }
    if (isProbe_) return;
    report_.ran = trial_.values();
    report_.loops = source.loops.size();
    report_.produces =
        !source.results.empty() || std::ranges::any_of(source.footprints, &exec::Footprint::isStore);
    report_.hasEffect = report_.produces || !source.state.ordering.pipes().unsettled().empty() ||
                        source.state.specials != decltype(source.state.specials){
                                                     {"ctrl", term::wide(question_.function().entryCtrl)}};
    report_.staysInside =
        source.risks.empty() && std::ranges::all_of(source.footprints, [](const exec::Footprint& access) {
          return access.at.frame.isConstant();
        });
    if (isLint()) report_.leaks = leaksOf(trial_, source);
    noteStrays(trial_, source, report_);
    if (!isLint() && !report_.violations.empty()) throw Done{};
    const std::optional<Point> point = indexed_.empty() ? std::nullopt : typical(term::boolean(true));
    if (point) take(indexedFault(question_, *point, {{}, indexed_, sampleWork()}));
  }

  [[nodiscard]] GoalFilter wanted() const {
    if (!isLint()) return {};
    return [this](const Goal& goal) {
      const auto isSame = [&](const Violation& found) { return keyOf(*found.fault) == keyOf(*goal.fault); };
      return !inquiry_.known.contains(keyOf(*goal.fault)) && !abandoned_.contains(keyOf(*goal.fault)) &&
             std::ranges::none_of(report_.violations, isSame);
    };
  }
  [[nodiscard]] bool isWanted(const Goal& goal) const { return !isLint() || wanted()(goal); }

  void take(std::optional<Violation> violation) {
    if (!violation) return;
    report_.violations.push_back(std::move(*violation));
    if (!isLint()) throw Done{};
  }

  void giveUp(const Goal* goal, Doubt doubt) {
    if (report_.doubt.reason.empty()) report_.doubt = std::move(doubt);
    if (!isLint() || goal == nullptr) throw Done{};
    abandoned_.insert(keyOf(*goal->fault));
  }

  Replay play(const Sample& sample) {
    while (true) {
      Replay result = replay(question_, sample,
                             {wanted(), indexed_, isProbe_ || !isPoint() ? sampleWork() : limits::kWork});
      report_.work += result.work;
      if (!result.violation) return result;
      take(std::move(result.violation));
    }
  }

  void trySamples(const std::optional<Point>& point) {
    if (!point || std::exchange(sampled_, true)) return;
    for (const Sample& sample : trialSamples(*point)) {
      const Replay result = play(sample);
      if (result.work > sampleWork() || (result.leavesMemory && sample.filler == Sample::Filler::Positions))
        return;
    }
  }

  [[nodiscard]] std::optional<Point> typical(Term where) {
    return typicalPoint(trial_, where, refiner_.counts());
  }

  /// A goal that only the cheap means have tried waits for the others, unless the caller wants none.
  void defer(const Goal& goal, const std::optional<Point>& point) {
    trySamples(point);
    const bool waits = inquiry_.persistence == Persistence::AllButReductions && report_.reduces &&
                       !question_.options.reorderReductions;
    if (!waits && inquiry_.persistence != Persistence::None) return;
    Doubt doubt = doubtOf(question_, goal, {}, Obstacle::Untried);
    doubt.putOff = waits;
    giveUp(&goal, std::move(doubt));
  }

  void onFailureAtPoint(const Failure& failure, Effort effort) {
    const Goal& goal = *failure.goal;
    const Judgement& judgement = failure.judgement;
    const Sample sample = trial_.sampleOf(judgement.model);
    if (!std::exchange(failed_, true)) report_.reduces = Contents(goal).reduces;
    if (judgement.status == Status::Open && effort == Effort::Quick) return defer(goal, sample.integers);
    const Replay replayed = judgement.status == Status::Refuted ? play(sample) : Replay{};
    if (isWanted(goal)) trySamples(sample.integers);
    if (isWanted(goal))
      giveUp(&goal, doubtOf(question_, goal, replayed,
                            judgement.status == Status::Open ? judgement.reason : Obstacle::None));
  }

  void probe(const std::optional<Point>& point, const Goal* goal) {
    if (isLint() && !plan_.violates.empty()) require(goal);
    if (!point || probed_.size() >= (isLint() ? kMostProbesOfLint : kMostProbes) ||
        !probed_.insert(*point).second)
      return;
    Inquiry inquiry = inquiry_;
    for (const Violation& found : report_.violations) inquiry.known.insert(keyOf(*found.fault));
    const Task task{Case(question_, *point)};
    Report there = Visitor(inquiry, task, true).run();
    report_.work += there.work;
    report_.reduces |= there.reduces;
    for (Violation& violation : there.violations) {
      if (violation.fault) require(goal);
      take(std::move(violation));
    }
    if (there.doubt.reason.empty()) return;
    if (question_.options.infer && !plan_.violates.empty()) require(goal);
    if (!isLint()) trySamples(typical(term::boolean(true)));
    if (goal == nullptr || isWanted(*goal)) giveUp(goal, std::move(there.doubt));
  }

  /// Under `--infer`, ends the visit if a precondition would avoid the goal or the whole case.
  void require(const Goal* goal) {
    if (!question_.options.infer) return;
    report_.precondition = plan_.violates.empty() && goal != nullptr
                               ? preconditionFor(trial_, *goal, refiner_.counts())
                               : plan_.violates;
    if (std::ranges::count(question_.options.assume, report_.precondition) > 0) report_.precondition.clear();
    if (!report_.precondition.empty()) throw Done{};
  }

  void onFailure(const Failure& failure, Effort effort) {
    const Goal& goal = *failure.goal;
    const Judgement& judgement = failure.judgement;
    const Contents contents(goal);
    const bool isCoarse =
        judgement.status == Status::Refuted || contents.summariesDiffer || effort == Effort::Full;
    if (!std::exchange(failed_, true)) report_.reduces = contents.reduces;
    if (!isCoarse && !judgement.isSuspect && !goal.fault)
      return defer(goal, sampled_ ? std::nullopt : typical(judgement.where));

    omitWraps();
    probe(smallestPoint(trial_, judgement.where), &goal);
    if (isWanted(goal) && plan_.stage == Stage::Plain) probe(typical(judgement.where), &goal);
    if (!isWanted(goal)) return;
    const Runs& runs = *checker_.runs();
    std::vector<Term> addresses = framesOf(runs.source);
    if (runs.target) std::ranges::copy(framesOf(*runs.target), std::back_inserter(addresses));
    if (goal.fault && !isFromData(goal.actual)) addresses.push_back(goal.actual);
    if (!plan_.violates.empty()) require(nullptr);
    if (plan_.stage != Stage::Enumerated) {
      straighten(skewsOf(runs), true);
      straighten(addresses, goal.fault && !goal.race);
    }
    if (!isCoarse && !contents.multiplies && !goal.race && plan_.stage != Stage::Enumerated) return;
    if (!goal.fault || goal.side == Side::Target) repair();
    require(&goal);
    addresses.insert(addresses.end(), {goal.expected, goal.actual, judgement.where});
    enumerate(addresses);
    trySamples(typical(judgement.where));
    if (isWanted(goal)) giveUp(&goal, doubtOf(question_, goal, {}, judgement.reason));
  }

  /// That is one more assumption, so only a case that has failed makes it. It is never made against an
  /// `--assume` that asks for huge values.
  void omitWraps() const {
    if (!trial_.hasWraps || plan_.omitsWraps || Case(question_).magnitude() > UINT32_MAX) return;
    Plan plan = plan_;
    plan.omitsWraps = true;
    refiner_.replan(std::move(plan));
  }

  /// Makes addresses linear in the iterations.
  void straighten(std::span<const Term> terms, bool pins) const {
    refiner_.splitChoices(terms);
    refiner_.regroupQuotients(terms);
    refiner_.unrollQuotients(terms);
    std::vector<Term> rounded;
    for (const term::Node* node : nodesOf(terms)) {
      if (asQuotient(*node) && !isWrap(trial_.values(), *node)) rounded.push_back(whole(*node));
    }
    for (const Term quotient : rounded) {
      if (rangeOf(quotient).size() <= kFewValues) refiner_.bisect(quotient);
    }
    std::vector<Term> direct;
    for (const term::Node* node : nodesOf(pins ? terms : rounded)) {
      if (partOf(*node)) direct.push_back(whole(*node));
    }
    refiner_.pin(direct, kFewValues);
  }

  /// Tries the next way to pair the loops.
  void repair() const {
    if (plan_.stage == Stage::Enumerated || refiner_.counts().empty()) return;
    std::vector<const ir::Op*> irregular;
    for (const exec::Lessons& lessons : trial_.lessons) {
      for (const auto& [loop, item] : lessons.irregular) irregular.push_back(loop);
    }
    refiner_.unrollTwice(irregular);
    if (const Runs* runs = checker_.runs()) {
      refiner_.reverse(runs->source);
      if (runs->target) refiner_.reverse(*runs->target);
    }
    Plan plan = plan_;
    for (const auto& [stage, mayHelp] :
         {std::pair(Stage::SurplusFirst, planner_.hasSurplus()), std::pair(Stage::Peeled, true),
          std::pair(Stage::Carried,
                    trial_.lessons[0].carried.size() + trial_.lessons[1].carried.size() > 0)}) {
      plan.stage = stage;
      if (stage > plan_.stage && mayHelp) refiner_.replan(plan);
    }
  }

  /// Takes the values of some parameter one by one: first of those that loops count to.
  void enumerate(std::span<const Term> terms) {
    Plan plan = plan_;
    plan.stage = Stage::Enumerated;
    const Refiner fewer(trial_, plan);
    fewer.pin(refiner_.counts(), kAnyValues);
    fewer.pin(terms, kAnyValues);
  }

  [[noreturn]] void onUndecided(const exec::Undecided& undecided) {
    const std::array terms{undecided.term};
    if (!isPoint()) {
      omitWraps();
      if (undecided.term.width() == 1) refiner_.splitByLiteral(undecided.term);
      straighten(terms, true);
      if (plan_.stage == Stage::Plain) probe(typical(term::boolean(true)), nullptr);
      if (!plan_.violates.empty()) require(nullptr);
      std::vector<const ir::Op*> open;
      for (const auto& [loop, variable] : undecided.loops) open.push_back(loop);
      const bool isOfLoop = !trial_.symbols().loopVariablesOf(terms).empty() ||
                            std::ranges::count(refiner_.counts(), undecided.term) > 0;
      if (!open.empty() && isOfLoop) {
        if (plan_.stage != Stage::Enumerated) refiner_.unrollTwice(std::span(open).last(1));
        repair();
      }
      if (!isOfLoop) refiner_.pin(terms, kAnyValues);
      enumerate(terms);
    }
    trySamples(typical(term::boolean(true)));
    giveUp(nullptr, {fmt::format("{}: what runs here depends on the data, not just on the integer arguments",
                                 undecided.where.str())});
    throw Done{};
  }

  const Inquiry& inquiry_;
  const Question& question_;
  const Plan& plan_;
  bool isProbe_;  ///< The case is a point of another, and no part of a proof.
  Report report_;
  Trial trial_;
  Refiner refiner_;
  Planner planner_;
  Checker checker_;
  std::set<const ir::Op*> indexed_;
  std::set<FaultKey> abandoned_;
  std::set<Point> probed_;
  bool sampled_ = false;
  bool failed_ = false;
};

}  // namespace

Report visit(const Inquiry& inquiry, const Task& task) { return Visitor(inquiry, task, false).run(); }

}  // namespace lanesmith::prove

#include "prove/guess/explore.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <oneapi/tbb/parallel_for.h>

#include "prove/diagnose/story.h"
#include "prove/guess/atoms.h"
#include "prove/guess/preconditions.h"
#include "prove/guess/visit.h"

namespace lanesmith::prove {
namespace {

/// Cases visited together. It is fixed, so that the outcome does not depend on the threads.
constexpr size_t kRound = 8;
constexpr Wide kSmallArguments = 1024;
constexpr Wide kLastTurns = Wide{1} << 100;
// In the units of `limits::kWork`.
constexpr int64_t kCaseWork = 40'000;  ///< What a case costs at the least.
/// Each split is a fact in every question about its case. Past this many, each costs that much more.
constexpr int kUsualDepth = 64;
constexpr int64_t kDepthWork = 1'000'000;
/// What all may cost. More is worth spending where the user has bounded the domain, since it then ends.
constexpr int64_t kUnboundedWork = 200'000'000;
constexpr int64_t kBoundedWork = 2'000'000'000;
/// How much more goes on looking for a counterexample, once a proof is out of reach.
constexpr int64_t kWorkAfterUnknown = 2'000'000;
/// After so much, a search for faults under `--infer` goes on with bounded sizes only.
constexpr int64_t kPatientWork = 4'000'000;

constexpr size_t kMostKept = 32;
constexpr size_t kMostPreconditions = 32;
constexpr int64_t kExampleWork = 1 << 26;

std::string boundOf(const Question& question, Wide magnitude) {
  if (question.parameters.empty() || magnitude <= 1) return "";
  std::vector<std::string> names;
  for (const Parameter& parameter : question.parameters) names.push_back(fmt::format("|{}|", parameter.name));
  return fmt::format("; checked only where {} < {}", fmt::join(names, " + "),
                     static_cast<uint64_t>(magnitude));
}

/// One pass over the cases of a question that stays as it is.
class Pass {
 public:
  Pass(const Question& question, Lemmas& lemmas, Persistence persistence)
      : question_(question),
        inquiry_{question, lemmas, persistence},
        whole_(question),
        ledger_(question),
        workLeft_(question.options.mostWork.value_or(question.isBounded() ? kBoundedWork : kUnboundedWork)) {
    pending_.emplace(0, Task{whole_});
  }

  Findings found;
  std::optional<Report> change;  ///< The report that asks for another question.

  /// The work that is left before `--infer` bounds the sizes. With none, it never does.
  std::optional<int64_t> patience;
  bool isHasty = false;  ///< It asks for a precondition in place of each case in which a count wraps.
  bool wantsBounds = false;

  void run() {
    try {
      while (!pending_.empty() && workLeft_ >= 0 && !inquiry_.lemmas.isExhausted()) {
        if (givesUpEarly() || !round()) return;
      }
      if (!pending_.empty())
        stop("the integer arguments take too many separate cases", ". Bound them with --arg or --assume");
    } catch (const OutOfTime&) {
      stop("out of time", "");
    }
    found.certificate = ledger_.certificate();
    if (found.doubt.reason.empty()) found.doubt.reason = ledger_.objection();
  }

 private:
  /// Small arguments come first. Under `--infer`, the cases that a precondition is likely to rule out come
  /// last.
  [[nodiscard]] Wide turnOf(const Task& task) const {
    const bool waits = question_.options.infer && question_.target != nullptr &&
                       (task.plan.isLong || !task.plan.violates.empty());
    return task.values.magnitude() + (waits ? kLastTurns : 0);
  }

  bool givesUpEarly() {
    const auto wrapped =
        std::ranges::find_if(pending_, [](const auto& each) { return !each.second.plan.violates.empty(); });
    const bool wraps = wrapped != pending_.end();
    if (isHasty && wraps && question_.options.infer)
      change = Report{.precondition = wrapped->second.plan.violates};
    // The wraps of many sizes multiply the cases.
    wantsBounds = patience && (*patience < 0 || (wraps && question_.parameters.size() >
                                                              (question_.target == nullptr ? kFewSizes : 1)));
    return wantsBounds || change;
  }

  void stop(std::string_view why, std::string_view advice) {
    const Plan& next = pending_.begin()->second.plan;
    if (question_.options.infer && !next.violates.empty() && workLeft_ < 0)
      change = Report{.precondition = next.violates};
    Wide least = kLastTurns;
    for (const auto& [turn, task] : pending_) least = std::min(least, task.values.magnitude());
    if (found.doubt.reason.empty())
      found.doubt.reason = fmt::format("{}{}{}", why, boundOf(question_, least), advice);
  }

  /// A limit that only large arguments reach bounds the proof. It does not make the program bad input.
  Report visitWithinLimits(const Task& task) const {
    try {
      return visit(inquiry_, task);
    } catch (const LimitExceeded& limit) {
      if (task.values.magnitude() == whole_.magnitude()) throw;
      return {.doubt = {fmt::format("{}, for arguments as large as {}", limit.message(),
                                    static_cast<uint64_t>(task.values.magnitude()))}};
    }
  }

  bool round() {
    question_.options.deadline.check();
    std::vector<const Task*> tasks;
    // Large arguments cost most, so they wait until the smaller ones have shown no counterexample.
    const auto end = pending_.upper_bound(pending_.begin()->first +
                                          pending_.begin()->second.values.magnitude() + kSmallArguments);
    for (auto next = pending_.begin(); next != end && tasks.size() < kRound; ++next)
      tasks.push_back(&next->second);
    std::vector<Report> reports(tasks.size());
    const auto visitOne = [&](size_t i) { reports[i] = visitWithinLimits(*tasks[i]); };
    tasks.size() == 1 ? visitOne(0) : tbb::parallel_for(size_t{0}, tasks.size(), visitOne);
    pending_.erase(pending_.begin(), std::next(pending_.begin(), std::ssize(tasks)));
    return std::ranges::all_of(reports, [&](Report& report) { return commit(std::move(report)); });
  }

  bool commit(Report report) {
    workLeft_ -= kCaseWork + report.work;
    if (patience) *patience -= kCaseWork + report.work;
    if (report.field || !report.precondition.empty()) {
      change = std::move(report);
      return false;
    }
    for (Task& part : std::exchange(report.parts, {})) {
      workLeft_ -= kDepthWork * std::max(part.values.depth() - kUsualDepth, 0);
      pending_.emplace(turnOf(part), std::move(part));
    }
    if (report.proved) ledger_.add(*report.proved);
    found.reliance.add(report.proved ? report.proved->reliance() : report.reliance);
    found.reduces |= report.reduces;
    found.hasEffect |= report.hasEffect;
    found.audited.merge(report.audited);
    keepSmaller(found.outside, report.outside);
    inquiry_.hasLeftMemory = found.outside.has_value();
    keepSmaller(found.excluded, report.excluded);
    found.leaks.insert(found.leaks.end(), report.leaks.begin(), report.leaks.end());
    for (Violation& violation : std::exchange(report.violations, {})) {
      if (violation.fault && !inquiry_.known.insert(keyOf(*violation.fault)).second) continue;
      found.violations.push_back(std::move(violation));
      if (question_.target != nullptr) return false;
    }
    if (found.doubt.reason.empty() && !report.doubt.reason.empty()) {
      found.doubt = report.doubt;
      workLeft_ = std::min(workLeft_, kWorkAfterUnknown);
    }
    if (report.ran) keep(std::move(report));
    return true;
  }

  void keep(Report report) {
    const auto worth = [](const Report& one) { return std::pair(one.produces, one.loops); };
    const auto place = std::ranges::upper_bound(found.ran, worth(report), std::greater{}, worth);
    found.ran.insert(place, std::move(report));
    if (found.ran.size() > kMostKept) found.ran.pop_back();
  }

  const Question& question_;
  Inquiry inquiry_;
  Case whole_;
  Ledger ledger_;
  std::multimap<Wide, Task> pending_;
  int64_t workLeft_;
};

bool staysInside(const Question& question, const Point& point) {
  return std::ranges::any_of(std::array{Sample::Filler::Zeros, Sample::Filler::WholeNumbers},
                             [&](Sample::Filler filler) {
                               return !replay(question, {.integers = point, .filler = filler},
                                              {.mostWork = kExampleWork, .sourceOnly = true})
                                           .leavesMemory;
                             });
}

}  // namespace

Findings explore(Question& question, Lemmas& lemmas, Persistence persistence) {
  std::vector<std::string> proposed = question.options.firstGuesses;
  Question given = question;
  size_t proposals = 0;
  bool isBounded = false;
  std::optional<int64_t> patience;
  if (question.options.infer && (question.target == nullptr || question.options.mayBoundSizes))
    patience = kPatientWork;
  while (true) {
    question = given;
    for (const std::string& fact : proposed) question.assume(fact);
    // A precondition that nothing meets would prove anything.
    if (term::Pool pool; !proposed.empty() && !Case(question).enter(pool)) {
      given.options.infer = false;
      question = given;
      proposed.clear();
    }
    Pass pass(question, lemmas, persistence);
    pass.patience = patience;
    pass.isHasty = isBounded;
    pass.run();
    patience = pass.patience;
    if (pass.wantsBounds) {
      patience.reset();
      isBounded = true;
      std::ranges::copy(boundsOnSizes(question), std::back_inserter(proposed));
    } else if (!pass.change) {
      pass.found.required = withoutImplied(given, std::move(proposed));
      // The others follow from these, and need not be told.
      if (!pass.found.required.empty()) {
        question.options.assume = given.options.assume;
        std::ranges::copy(pass.found.required, std::back_inserter(question.options.assume));
      }
      return std::move(pass.found);
    } else if (const auto& field = pass.change->field) {
      given.addField(field->first, field->second);
    } else {
      proposed.push_back(pass.change->precondition);
      given.options.infer = ++proposals < kMostPreconditions;
    }
  }
}

std::optional<Point> inhabitantOf(const Question& question, const Findings& found, bool producing) {
  for (const Report& report : found.ran) {
    if (producing && !report.produces) break;
    Trial trial(question, *report.ran);
    const std::optional<Point> point =
        trial.isEmpty() ? std::nullopt : smallestPoint(trial, term::boolean(true));
    if (point && (report.staysInside || staysInside(question, *point))) return point;
  }
  return std::nullopt;
}

std::optional<Point> exampleOf(const Question& question, const Findings& found) {
  for (const Report& report : found.ran) {
    Trial trial(question, *report.ran);
    if (trial.isEmpty()) continue;
    std::vector<term::Term> counts;
    for (const term::Node* part : partsIn(trial.symbols(), trial.integers())) {
      if (!partOf(*part)->isRemainder) counts.push_back(whole(*part));
    }
    const std::optional<Point> point = typicalPoint(trial, term::boolean(true), counts);
    if (point && staysInside(question, *point)) return point;
  }
  return inhabitantOf(question, found, false);
}

Narrowing narrowingOf(const Question& question, const Findings& found, const std::optional<Point>& example) {
  Narrowing narrowing{found.required};
  if (example && !found.required.empty()) narrowing.example = spellIntegers(question, *example);
  if (found.excluded) narrowing.excluded = {spellIntegers(question, *found.excluded)};
  return narrowing;
}

}  // namespace lanesmith::prove

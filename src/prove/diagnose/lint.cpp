#include "prove/diagnose/lint.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "prove/diagnose/callers.h"
#include "prove/diagnose/story.h"
#include "prove/diagnose/traps.h"
#include "prove/guess/contents.h"
#include "prove/guess/edges.h"
#include "prove/guess/explore.h"

namespace lanesmith::prove {
namespace {

using Severity = Finding::Severity;

/// By file, line, column and check, so that each is told once, in the order of the text.
using Listing = std::map<std::tuple<std::string, int, int, std::string>, Finding>;

void add(Listing& listing, Finding finding) {
  const Location& where = finding.where;
  listing.try_emplace({where.file ? *where.file : "", where.line, where.column, finding.check}, finding);
}

Finding findingOf(const Question& question, const Violation& violation, Severity severity) {
  const exec::Fault& fault = *violation.fault;
  const std::string integers = withIntegers(question, violation.sample.integers);
  return {severity, std::string(nameOf(fault.kind)), fault.where,
          integers.empty() ? fault.message : fmt::format("{} ({})", fault.message, integers), fault.other};
}

bool mayBeRuledOutByCaller(const Question& question, OtherArguments& others, const Violation& violation) {
  const bool dividesByZero = violation.fault->message.find("division by zero") != std::string::npos;
  return !question.parameters.empty() && (dividesByZero || others.avoid(violation));
}

void addLeaks(Listing& listing, const std::vector<Leak>& leaks) {
  for (const auto& [maker, place] : leaks) {
    add(listing, {Severity::Warning, "uninitialised", maker->location,
                  fmt::format("this value is uninitialised or undefined, and it reaches {}", place)});
  }
}

/// Under `--infer` most cases run with no data, so the data is followed at one typical size.
std::vector<Leak> leaksAt(const Question& question, const Point& example) {
  constexpr int64_t kMostWork = 1 << 22;
  Trial trial(question, Case(question, example));
  trial.mostWork = kMostWork;
  try {
    return leaksOf(trial, trial.run(Side::Source));
  } catch (const exec::Undecided&) {
    return {};
  } catch (const LimitExceeded&) {
    return {};
  }
}

/// An unbounded length takes any kernel out of memory in the end, and that is the caller's to avoid. Leaving
/// memory at the very smallest arguments deserves a word, and leaving it at all of them is an error.
std::optional<Finding> leavingOf(const Question& question, const Findings& found) {
  Trial whole(question, Case(question));
  const std::optional<Point> point =
      found.outside ? found.outside : smallestPoint(whole, term::boolean(true));
  const bool staysInside = !found.outside && std::ranges::all_of(found.ran, &Report::staysInside);
  if (!point || staysInside) return std::nullopt;
  const bool isInhabited = inhabitantOf(question, found, false).has_value();
  const bool isSmall = std::ranges::count(*point, 0) + 1 >= std::ssize(*point) &&
                       std::ranges::all_of(*point, [](int64_t value) { return value >= 0 && value <= 1; });
  const std::optional<Violation> violation =
      isSmall || !isInhabited ? leavingAt(question, *point) : std::nullopt;
  if (!violation) return std::nullopt;
  return findingOf(question, *violation, isInhabited ? Severity::Warning : Severity::Error);
}

}  // namespace

LintReport lint(const isa::Isa& isa, const ir::Function& function, const Options& options) {
  LintReport report{illegalForms(isa, function)};
  if (!report.findings.empty()) return report;
  const exec::Program program(isa, function);
  Question question(program, nullptr, options);
  requireSatisfiable(question);
  Listing listing;
  for (Finding& finding : traps(isa, function)) add(listing, std::move(finding));

  Lemmas lemmas(question.options);
  const Findings found = explore(question, lemmas, Persistence::All);
  report.unchecked = found.doubt.reason;
  OtherArguments others(question, options.assume.size());
  for (const Violation& violation : found.violations) {
    const bool isCallers = options.infer && mayBeRuledOutByCaller(question, others, violation);
    Finding finding = findingOf(question, violation, isCallers ? Severity::Warning : Severity::Error);
    if (isCallers) finding.message += "; the caller may never pass such arguments";
    add(listing, std::move(finding));
  }
  addLeaks(listing, found.leaks);
  try {
    if (std::optional<Finding> leaving = leavingOf(question, found)) add(listing, std::move(*leaving));
    const std::optional<Point> example = options.infer ? exampleOf(question, found) : std::nullopt;
    report.narrowing = narrowingOf(question, found, example);
    if (example) addLeaks(listing, leaksAt(question, *example));
    // Where the user has bounded every argument, leaving memory is a finding.
    if (question.isBounded()) report.narrowing.excluded.clear();
  } catch (const OutOfTime& late) {
    report.narrowing.required = found.required;
    if (report.unchecked.empty()) report.unchecked = late.what();
  }
  for (auto& [key, finding] : listing) report.findings.push_back(std::move(finding));
  return report;
}

}  // namespace lanesmith::prove

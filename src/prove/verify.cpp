#include "prove/verify.h"

#include <algorithm>

#include <fmt/format.h>

#include "exec/naming.h"
#include "ir/views.h"
#include "prove/assumptions.h"
#include "prove/diagnose/story.h"
#include "prove/guess/edges.h"
#include "prove/guess/explore.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

struct Attempt {
  Verdict verdict;
  Doubt doubt;
  bool reduces = false;
};

bool mayProduce(const exec::Program& program) {
  const ir::Function& function = program.function();
  bool stores = false;
  walk(function.body, [&](const ir::Op& op) {
    stores = stores || (isInstruction(op) && program.isa().bind(function, op).traits().stores);
  });
  return stores || !function.resultTypes.empty();
}

/// A proof over no inputs would prove nothing, and nor would one over the empty lengths alone. Either is a
/// fault of the source.
std::optional<decltype(Verdict::outcome)> emptyDomain(const Question& question, const Findings& found) {
  const bool isSure =
      !found.ran.empty() && found.ran[0].produces && found.ran[0].staysInside && !found.outside;
  if (isSure || inhabitantOf(question, found, mayProduce(*question.source))) return std::nullopt;
  std::vector<std::optional<Point>> points{found.outside};
  for (const Report& report : found.ran) {
    Trial trial(question, *report.ran);
    if (!trial.isEmpty()) points.push_back(smallestPoint(trial, term::boolean(true)));
  }
  for (const std::optional<Point>& point : points) {
    const std::optional<Violation> violation = point ? leavingAt(question, *point) : std::nullopt;
    if (!violation) continue;
    Faulty faulty = tellFault(question, *violation);
    faulty.witness.message += fmt::format(
        "\n  no input was found on which the source {}stays within memory, so there is nothing to prove",
        inhabitantOf(question, found, false) ? "stores anything and " : "");
    return faulty;
  }
  if (found.outside || found.ran.empty())
    return Unknown{"no input was found on which the source stores anything and stays within memory"};
  return std::nullopt;
}

std::vector<std::string> remarksOn(const Question& question, const Findings& found) {
  if (found.hasEffect) return {};
  return {fmt::format("{} has no effect at all", question.function().name)};
}

Attempt attempt(Question question, Persistence persistence) {
  Lemmas lemmas(question.options);
  Findings found = explore(question, lemmas, persistence);
  if (lemmas.isExhausted())
    return {{Unknown{"Z3 spent the work that this proof is allowed"}, listAssumptions(question, {})}};
  Attempt result{{Unknown{found.doubt.reason.empty() ? "some case was not proved" : found.doubt.reason},
                  listAssumptions(question, found.reliance)},
                 found.doubt,
                 found.reduces};
  auto& outcome = result.verdict.outcome;
  if (!found.violations.empty()) {
    const Violation& violation = found.violations[0];
    if (violation.fault) outcome = tellFault(question, violation);
    if (!violation.fault) outcome = Different{tellDifference(question, violation, lemmas)};
    result.verdict.narrowing.required = found.required;
    return result;
  }
  result.verdict.narrowing =
      narrowingOf(question, found, found.required.empty() ? std::nullopt : exampleOf(question, found));
  if (!found.certificate) return result;
  if (const auto objection = emptyDomain(question, found)) {
    outcome = *objection;
    return result;
  }
  std::set<std::string> queries = lemmas.queries();
  outcome = Equivalent{*found.certificate, describeDomain(question), lemmas.provedClasses(),
                       static_cast<int>(queries.size()), remarksOn(question, found)};
  queries.merge(found.audited);
  if (question.options.emitQuery) std::ranges::for_each(queries, question.options.emitQuery);
  return result;
}

/// The verdict with one more assumption.
Verdict waiving(Question question, bool Options::* option, Persistence persistence) {
  question.options.*option = true;
  question.options.emitQuery = nullptr;
  return attempt(std::move(question), persistence).verdict;
}

/// Where an option would settle the question, says so.
Verdict advise(const Question& question, Attempt first) {
  auto* unknown = std::get_if<Unknown>(&first.verdict.outcome);
  auto* different = std::get_if<Different>(&first.verdict.outcome);
  if (unknown != nullptr && !question.options.nansEqual && (first.doubt.onlyNanBits || first.reduces)) {
    Verdict waived = waiving(question, &Options::nansEqual,
                             first.doubt.onlyNanBits ? Persistence::AllButReductions : Persistence::None);
    if (waived.proved()) {
      unknown->reason =
          "only the sign and payload of a NaN can differ, and those are unspecified. The programs are "
          "equivalent under --nans-equal";
      return first.verdict;
    }
    // What differs even then differs all the more without it.
    if (!std::holds_alternative<Unknown>(waived.outcome))
      return {std::move(waived.outcome), std::move(first.verdict.assumptions), std::move(waived.narrowing)};
  }
  if ((unknown != nullptr || different != nullptr) && first.reduces && !question.options.reorderReductions &&
      waiving(question, &Options::reorderReductions, Persistence::None).proved()) {
    if (first.doubt.putOff && unknown != nullptr)
      unknown->reason = "no input was found on which the programs differ";
    (unknown != nullptr ? unknown->reason : different->witness.message) +=
        "\n  only the order of a float reduction differs: the programs are equivalent under --allow-reorder";
    return first.verdict;
  }
  return unknown != nullptr && first.doubt.putOff ? advise(question, attempt(question, Persistence::All))
                                                  : first.verdict;
}

bool hasReassoc(const ir::Function& function) {
  bool found = false;
  walk(function.body, [&](const ir::Op& op) { found |= op.find("reassoc") != nullptr; });
  return found;
}

/// The source's sums that have `reassoc` may take any order, and their usual one is among those.
Verdict decide(const Question& question) {
  Question open = question;
  open.options.anyOrder = !question.options.reorderReductions && hasReassoc(question.function());
  Verdict verdict = advise(open, attempt(open, Persistence::AllButReductions));
  if (!open.options.anyOrder || !std::holds_alternative<Unknown>(verdict.outcome)) return verdict;
  Verdict usual = attempt(question, Persistence::AllButReductions).verdict;
  return usual.proved() ? usual : verdict;
}

/// A value that the user asked for and that only the source can be given.
std::optional<Faulty> narrowedArgument(const Question& question) {
  const ir::Function& target = question.target->function();
  for (const Parameter& parameter : question.parameters) {
    if (parameter.range.size() > 0 && !parameter.lost) continue;
    const std::string message =
        parameter.lost
            ? fmt::format("the target's type for {} cannot hold {}, which --arg asks for", parameter.name,
                          *parameter.lost)
            : fmt::format("the domain is empty: no value given for {} fits the types of both programs",
                          parameter.name);
    Counterexample witness{.argument = parameter.argument, .message = message};
    if (parameter.lost) witness.scalars = {{parameter.name, std::to_string(*parameter.lost)}};
    return Faulty{Side::Target, {exec::Fault::Kind::OutOfRange, target.location, message}, witness};
  }
  return std::nullopt;
}

Verdict decideInPlace(const Question& question, Verdict apart) {
  for (const std::pair<int, int>& pair : question.options.inPlace) {
    Question aliased = question;
    aliased.aliased = pair;
    aliased.options.infer = false;
    Verdict verdict = decide(aliased);
    if (verdict.proved()) {
      for (std::string& line : verdict.assumptions) {
        if (std::ranges::count(apart.assumptions, line) == 0) apart.assumptions.push_back(std::move(line));
      }
      continue;
    }
    const std::string where = fmt::format("\n  where {} and {} are one buffer (--in-place)",
                                          exec::nameOf(question.function(), pair.first),
                                          exec::nameOf(question.function(), pair.second));
    if (auto* unknown = std::get_if<Unknown>(&verdict.outcome)) unknown->reason += where;
    if (auto* different = std::get_if<Different>(&verdict.outcome)) different->witness.message += where;
    if (auto* faulty = std::get_if<Faulty>(&verdict.outcome)) faulty->witness.message += where;
    verdict.narrowing = apart.narrowing;
    return verdict;
  }
  return apart;
}

}  // namespace

std::map<int, Restriction> restrictionsOf(const exec::Program& program, const Options& options) {
  const Question question(program, nullptr, options);
  term::Pool pool;
  const std::optional<std::vector<term::Term>> values = Case(question).enter(pool);
  std::map<int, Restriction> restrictions;
  for (size_t i = 0; values && i < values->size(); ++i) {
    const Parameter& parameter = question.parameters[i];
    const Range range = parameter.range.intersect(rangeOf((*values)[i]));
    int64_t multiple = 1;
    while (multiple < ir::kRegisterBytes &&
           mustHold(eq(urem((*values)[i], term::wide(2 * multiple)), term::wide(0))))
      multiple *= 2;
    if (parameter.argument >= 0 && (parameter.constrained || range != parameter.range || multiple > 1))
      restrictions[parameter.argument] = {range, multiple};
  }
  return restrictions;
}

Verdict verify(const exec::Program& source, const exec::Program& target, const Options& options) {
  Question question(source, &target, options);
  if (const auto faulty = narrowedArgument(question)) return {*faulty, listAssumptions(question, {})};
  requireSatisfiable(question);
  try {
    Verdict verdict = decide(question);
    if (!verdict.proved() || options.inPlace.empty()) return verdict;
    Lemmas lemmas(question.options);
    // The same preconditions hold in place, and they may be about fields.
    if (!verdict.narrowing.required.empty()) std::ignore = explore(question, lemmas, Persistence::None);
    return decideInPlace(question, std::move(verdict));
  } catch (const OutOfTime& late) {
    return {Unknown{late.what()}, listAssumptions(question, {})};
  }
}

}  // namespace lanesmith::prove

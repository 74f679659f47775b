#include "prove/verify.h"

#include <algorithm>

#include <fmt/format.h>

#include "prove/assumptions.h"
#include "prove/box_check.h"
#include "prove/far_samples.h"
#include "prove/story.h"

namespace lanesmith::prove {
namespace {

/// How many proved boxes are tried for an input on which the source stays within memory.
constexpr size_t kMostProbes = 32;

struct Attempt {
  Verdict verdict;
  bool onlyNanBits = false;
  bool reduces = false;
  bool putOff = false;
};

/// What the boxes have shown so far.
struct Findings {
  std::optional<Violation> violation;
  std::set<const isa::Fact*> facts;
  std::vector<Box> probes;
  std::optional<Box> outside;  ///< The first on which the source leaves memory.
  bool inhabited = false;
  bool produces = false;
  bool gaveUp = false;  ///< On some box, and not just for want of work to spend.
  bool computedAddresses = false;
  bool onlyNanBits = false;
  bool reduces = false;
  bool putOff = false;

  void add(const Box& box, const BoxReport& report) {
    violation = report.violation;
    facts.insert(report.facts.begin(), report.facts.end());
    if (report.proved && probes.size() < kMostProbes) probes.push_back(box);
    if (report.leavesMemory && !outside) outside = box;
    inhabited |= report.inhabited;
    produces |= report.produces;
    gaveUp |= !report.visit.unknown.empty();
    computedAddresses |= report.computedAddresses;
    onlyNanBits |= report.onlyNanBits;
    reduces |= report.reduces;
    putOff |= report.putOff;
  }
};

/// How the source leaves memory at the least values of `box`, if it does.
std::optional<Faulty> leavingAt(const Question& question, const Box& box, std::string_view domain) {
  const Sample sample{box.integers()};
  const std::optional<exec::Fault> fault = replay(question, sample).leavesMemory;
  if (!fault) return std::nullopt;
  Faulty faulty = tellFault(question, {.sample = sample,
                                       .kind = Goal::Kind::Fault,
                                       .buffer = fault->buffer,
                                       .offset = fault->offset,
                                       .side = Side::Source,
                                       .fault = fault});
  faulty.witness.message +=
      fmt::format("\n  no input was found on which the source {}, so there is nothing to prove", domain);
  return faulty;
}

/// A proof over no inputs would prove nothing, and nor would one over the empty lengths alone. Either is a
/// fault of the source.
std::optional<Faulty> emptyDomain(const Question& question, const Findings& found) {
  if (!found.inhabited) {
    const auto leaves = [&](const Box& box) {
      return replay(question, {box.integers()}).leavesMemory.has_value();
    };
    if (std::ranges::all_of(found.probes, leaves)) {
      if (auto faulty = leavingAt(question, question.wholeBox(), "stays within memory")) return faulty;
    }
  }
  if (found.produces || !found.outside) return std::nullopt;
  return leavingAt(question, *found.outside, "stores anything and stays within memory");
}

Attempt attempt(const Question& question, Persistence persistence) {
  Lemmas lemmas(question.options);
  Findings found;
  const std::string unknown = explore(question, [&](const Box& box) {
    BoxReport report = checkBox(question, box, lemmas, persistence);
    Visit visit = report.visit;
    visit.commit = [&found, box, report = std::move(report)] {
      found.add(box, report);
      return !found.violation;
    };
    return visit;
  });

  if (!unknown.empty() && !found.gaveUp) found.violation = tryFarSamples(question);
  Attempt result{{Unknown{unknown}, listAssumptions(question, found.facts, found.computedAddresses)},
                 found.onlyNanBits,
                 found.reduces,
                 found.putOff};
  auto& outcome = result.verdict.outcome;
  if (found.violation && found.violation->fault) {
    outcome = tellFault(question, *found.violation);
  } else if (found.violation) {
    outcome = Different{tellDifference(question, *found.violation, lemmas)};
  } else if (const auto faulty = unknown.empty() ? emptyDomain(question, found) : std::nullopt) {
    outcome = *faulty;
  } else if (unknown.empty()) {
    outcome = Equivalent{describeDomain(question), lemmas.provedClasses(),
                         static_cast<int>(lemmas.queries().size())};
  }
  if (question.options.emitQuery) std::ranges::for_each(lemmas.queries(), question.options.emitQuery);
  return result;
}

/// The verdict with one more assumption.
Verdict waiving(Question question, bool Options::* option, Persistence persistence) {
  question.options.*option = true;
  question.options.emitQuery = nullptr;
  return attempt(question, persistence).verdict;
}

/// Where an option would settle the question, says so.
Verdict advise(const Question& question, Attempt first) {
  auto* unknown = std::get_if<Unknown>(&first.verdict.outcome);
  auto* different = std::get_if<Different>(&first.verdict.outcome);
  if (unknown != nullptr && !question.options.nansEqual && (first.onlyNanBits || first.reduces)) {
    Verdict waived = waiving(question, &Options::nansEqual,
                             first.onlyNanBits ? Persistence::AllButReductions : Persistence::None);
    if (waived.proved()) {
      unknown->reason =
          "only the sign and payload of a NaN can differ, and those are unspecified. The programs are "
          "equivalent under --nans-equal";
      return first.verdict;
    }
    // What differs even then differs all the more without it.
    if (!std::holds_alternative<Unknown>(waived.outcome))
      return {std::move(waived.outcome), std::move(first.verdict.assumptions)};
  }
  if ((unknown != nullptr || different != nullptr) && first.reduces && !question.options.reorderReductions &&
      waiving(question, &Options::reorderReductions, Persistence::None).proved()) {
    if (first.putOff && unknown != nullptr)
      unknown->reason = "no input was found on which the programs differ";
    (unknown != nullptr ? unknown->reason : different->witness.message) +=
        "\n  only the order of a float reduction differs: the programs are equivalent under --allow-reorder";
    return first.verdict;
  }
  return unknown != nullptr && first.putOff ? advise(question, attempt(question, Persistence::All))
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

}  // namespace

Verdict verify(const exec::Program& source, const exec::Program& target, const Options& options) {
  const Question question(source, &target, options);
  for (const Parameter& parameter : question.parameters) {
    if (parameter.range.size() > 0) continue;
    const exec::Fault fault{
        exec::Fault::Kind::OutOfRange, target.function().location,
        fmt::format("the domain is empty: no value given for {} fits the types of both programs",
                    parameter.name)};
    return {Faulty{Side::Target, fault, {.argument = parameter.argument, .message = fault.message}},
            listAssumptions(question, {}, false)};
  }
  try {
    return decide(question);
  } catch (const OutOfTime& late) {
    return {Unknown{late.what()}, listAssumptions(question, {}, false)};
  }
}

}  // namespace lanesmith::prove

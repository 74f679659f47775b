#include "cli/verify_many.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/arguments.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/verdict.h"
#include "cli/versions.h"

namespace lanesmith::cli {
namespace {

/// What `decide` gives, where it may compare functions within this one's share of the time.
PairOutcome outcomeOf(const Invocation& invocation, const isa::Isa& isa, bool isLast,
                      const std::function<prove::Verdict(const Comparison&)>& decide) {
  try {
    const Deadline deadline = isLast ? invocation.deadline : invocation.deadline.share(0.5);
    return {decide([&](const ir::Function& source, const ir::Function& target) {
      Invocation own = forArgumentsOf(invocation, source);
      own.deadline = deadline;
      return driver::validate(isa, source, target, validateOptions(own, proofOptions(own, source)));
    })};
  } catch (const OutOfTime& late) {
    return {prove::Verdict{prove::Unknown{late.what()}}};
  } catch (const Error& error) {
    return {.error = error};
  }
}

}  // namespace

driver::ValidateOptions validateOptions(const Invocation& invocation, prove::Options proof) {
  return {std::move(proof), invocation.has("--infer"), invocation.has("--assume-barriers")};
}

Exit PairOutcome::exit() const { return verdict ? exitOf(*verdict) : Exit::BadInput; }

std::string_view PairOutcome::name() const { return verdict ? verdict->name() : "error"; }

std::string PairOutcome::describe() const {
  if (verdict) return verdict->describe();
  return error ? error->what() : "";
}

nlohmann::ordered_json PairOutcome::json() const {
  if (verdict) return toJson(*verdict);
  nlohmann::ordered_json answer{{"verdict", name()}};
  if (error) answer.update(errorJson(*error));
  return answer;
}

Invocation forArgumentsOf(Invocation invocation, const ir::Function& function) {
  // Without either option, the proof only has more to show.
  for (const char* option : {"--arg", "--compare"}) {
    std::erase_if(invocation.given[option], [&](const std::string& text) {
      return !lookUpArgument(function, text.substr(0, text.find('=')));
    });
  }
  return invocation;
}

PairOutcome verifyOneOfMany(const Invocation& invocation, const isa::Isa& isa, const ir::Function& source,
                            const ir::Function& target, bool isLast) {
  return outcomeOf(invocation, isa, isLast, [&](const Comparison& compare) {
    return compareVersions(invocation, source, target, compare).verdict;
  });
}

PairOutcome verifyTemplate(const Invocation& invocation, const isa::Isa& isa, const Kernel& source,
                           const Kernel& target, std::string& name) {
  return outcomeOf(invocation, isa, false, [&](const Comparison& compare) {
    const driver::Validation checked = compareInstances(invocation, source, target, compare);
    if (checked.verdict.witness() != nullptr) name = checked.source.name;
    return checked.verdict;
  });
}

Exit worstOf(Exit a, Exit b) {
  constexpr std::array kOrder{Exit::Failed, Exit::BadInput, Exit::Unknown, Exit::Done};
  return std::ranges::find(kOrder, a) < std::ranges::find(kOrder, b) ? a : b;
}

void AssumptionList::add(const PairOutcome& outcome) {
  if (!outcome.verdict) return;
  for (const std::string& assumption : outcome.verdict->assumptions) {
    if (std::ranges::count(all_.assumptions, assumption) == 0) all_.assumptions.push_back(assumption);
  }
}

void AssumptionList::print() const { fmt::print("{}", all_.describeAssumptions()); }

}  // namespace lanesmith::cli

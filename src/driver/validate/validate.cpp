#include "driver/validate/validate.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/validate/layouts.h"
#include "ir/barrier.h"

namespace lanesmith::driver {
namespace {

constexpr size_t kMostLayouts = 64;

Validation decide(const isa::Isa& isa, Validation pair, const prove::Options& options) {
  pair.verdict = prove::verify(exec::Program(isa, pair.source), exec::Program(isa, pair.target), options);
  return pair;
}

const prove::Faulty* hazardOf(const prove::Verdict& verdict) {
  const auto* faulty = std::get_if<prove::Faulty>(&verdict.outcome);
  return faulty != nullptr && faulty->fault.kind == exec::Fault::Kind::Hazard ? faulty : nullptr;
}

/// A difference under one guess at the layouts says nothing, so it stands only if every guess is refuted.
Validation withLayouts(const isa::Isa& isa, const Validation& given, const ValidateOptions& options) {
  const std::vector<LayoutGuess> guesses = guessLayouts(given.source, given.target);
  if (guesses.empty()) return decide(isa, given, options.proof);
  const auto under = [&](const LayoutGuess& guess) {
    Validation pair = given;
    applyLayouts(guess, pair.source, pair.target);
    pair = decide(isa, std::move(pair), options.proof);
    if (guesses.size() > 1) pair.verdict.assumptions.push_back(describe(guess));
    return pair;
  };
  Validation first = under(guesses.front());
  const auto unlessInferred = [&](Validation proved, const LayoutGuess& guess) {
    if (options.inferLayouts || isContiguous(guess)) return proved;
    proved.verdict.outcome =
        prove::Unknown{fmt::format("a logical argument or result has no layout. The programs are equivalent "
                                   "if {}. Write that in its type, or pass --infer",
                                   describe(guess))};
    proved.verdict.assumptions.clear();
    return proved;
  };
  if (first.verdict.proved()) return unlessInferred(std::move(first), guesses.front());
  if (guesses.size() == 1 || hazardOf(first.verdict) != nullptr) return first;

  std::string doubt =
      guesses.size() > kMostLayouts ? fmt::format("none of the first {} layouts fits", kMostLayouts) : "";
  for (const LayoutGuess& guess :
       std::span(guesses).first(std::min(guesses.size(), kMostLayouts)).subspan(1)) {
    Validation other = under(guess);
    if (other.verdict.proved()) return unlessInferred(std::move(other), guess);
    if (const auto* unknown = std::get_if<prove::Unknown>(&other.verdict.outcome))
      doubt = fmt::format("if {}, then: {}", describe(guess), unknown->reason);
    if (options.proof.deadline.passed()) break;
  }
  if (first.verdict.witness() == nullptr) return first;
  if (options.proof.deadline.passed()) doubt = "time ran out before one was found";
  if (doubt.empty()) {
    first.verdict.assumptions.back() +=
        fmt::format("; the {} other layouts that fit the registers are refuted too", guesses.size() - 1);
  } else {
    first.verdict = {prove::Unknown{"a logical argument or result has no layout, and " + doubt}};
  }
  return first;
}

/// Puts a barrier before the ops at `where`. An access that becomes several instructions gets one before all.
bool insertBarrier(ir::Region& region, const Location& where) {
  bool inserted = false;
  for (ir::Op& op : region.ops) {
    for (ir::Region& nested : op.regions) inserted |= insertBarrier(nested, where);
  }
  bool follows = false;
  for (auto op = region.ops.begin(); op != region.ops.end(); ++op) {
    const bool isHere =
        op->regions.empty() && op->location.line == where.line && op->location.column == where.column;
    if (isHere && !follows) {
      op = region.ops.insert(
          op, {.name = "pto.mem_bar", .attributes = {{"kind", ir::kFullBarrier}}, .location = where});
      inserted = true;
    }
    follows = isHere;
  }
  return inserted;
}

}  // namespace

Validation validate(const isa::Isa& isa, ir::Function source, ir::Function target,
                    const ValidateOptions& options) {
  Validation given{std::move(source), std::move(target)};
  Validation latest = withLayouts(isa, given, options);
  std::vector<std::string> barriers;
  std::set<std::pair<bool, std::string>> tried;
  while (const prove::Faulty* hazard = options.assumeBarriers ? hazardOf(latest.verdict) : nullptr) {
    const exec::Fault& fault = hazard->fault;
    const bool inSource = hazard->side == prove::Side::Source;
    if (!fault.other || !insertBarrier((inSource ? given.source : given.target).body, fault.where)) break;
    if (!tried.insert({inSource, fault.where.str()}).second) break;
    Validation next = withLayouts(isa, given, options);
    // No barrier orders two pipes.
    const prove::Faulty* still = hazardOf(next.verdict);
    if (still != nullptr && still->side == hazard->side && still->fault.where.str() == fault.where.str())
      break;
    barriers.push_back(fmt::format("a later pass puts a mem_bar before {}, to wait for {}", fault.where.str(),
                                   fault.other->str()));
    latest = std::move(next);
  }
  latest.verdict.assumptions.insert(latest.verdict.assumptions.end(), barriers.begin(), barriers.end());
  return latest;
}

}  // namespace lanesmith::driver

#include "prove/guess/replay.h"

#include <algorithm>

#include "exec/values.h"
#include "support/arithmetic.h"
#include "support/bytes.h"
#include "support/limits.h"
#include "term/rewrite.h"
#include "term/solver.h"

namespace lanesmith::prove {
namespace {

using Meaning = term::Function::Meaning;
using term::Term;

/// How many goals with unspecified bits go to the solver, how large they may be, and how hard it tries.
constexpr int kMostDoubts = 6;
constexpr int kMostCircuits = 6;
constexpr unsigned kEffort = 2'000'000;

std::vector<uint8_t> contentsOnEntry(Trial& trial, isa::BufferId buffer, int64_t size) {
  std::vector<Term> terms(static_cast<size_t>(std::min(size, limits::kTouchedBytes)));
  if (!terms.empty()) trial.initial(exec::Position::fixed(buffer, 0), terms);
  std::vector<uint8_t> bytes;
  for (const Term byte : terms) bytes.push_back(static_cast<uint8_t>(byte.value()));
  return bytes;
}

Violation violationOf(const Runs& runs, const Sample& sample, const Goal& goal) {
  Trial& trial = runs.trial;
  const auto bitsOf = [](Term term) {
    return term.isConstant() ? std::optional(term.value()) : std::nullopt;
  };
  Violation violation{sample,
                      goal.kind,
                      goal.at.buffer,
                      goal.at.offset,
                      goal.actual.width(),
                      bitsOf(goal.expected),
                      bitsOf(goal.actual),
                      goal.side,
                      goal.fault};
  std::map<isa::BufferId, int64_t> sizes;
  for (const exec::Outcome* outcome : {&runs.source, runs.target ? &*runs.target : &runs.source}) {
    for (const exec::Footprint& access : outcome->footprints) {
      // Whole words, so that no element is cut.
      sizes[access.at.buffer] =
          std::max(sizes[access.at.buffer], roundUp(access.at.offset + access.length, 8));
    }
  }
  const Question& question = trial.question();
  for (const ir::Type& type : question.function().argumentTypes()) {
    const int position = static_cast<int>(violation.inputs.size());
    exec::Datum& datum = violation.inputs.emplace_back();
    if (const auto axis = question.axisOf(position)) {
      datum.scalar = sample.integers[*axis] & term::lowBits(bits(type.element));
    } else if (type.is(ir::Type::Kind::Pointer)) {
      datum.bytes = contentsOnEntry(trial, position, sizes[position]);
    } else {
      const exec::Datum raw{.bytes =
                                contentsOnEntry(trial, position, static_cast<int64_t>(exec::bytesOf(type)))};
      datum = isScalar(type) ? exec::Datum{valueAt(raw.bytes, 0, bytes(type.element))}
                             : exec::toDatum(type, exec::toValue(type, position, raw));
    }
  }
  violation.unifiedBuffer = contentsOnEntry(trial, isa::kUnifiedBuffer, sizes[isa::kUnifiedBuffer]);
  return violation;
}

bool neverHolds(const Goal& goal, const Options& options) {
  int circuits = 0;
  visitNodes(std::array{goal.expected, goal.actual}, [&](const term::Node& node) {
    circuits += node.kind == term::Kind::Apply && node.function->meaning == Meaning::Exact ? 1 : 0;
    return circuits <= kMostCircuits;
  });
  if (circuits > kMostCircuits) return false;
  // A sum that may be reordered has no one value, so its circuit stays shut.
  const auto opens = [&](const term::Function& function) {
    return !options.reorderReductions || function.order != term::Function::Order::Sum;
  };
  const std::array holds{eq(expand(goal.expected, opens), expand(goal.actual, opens))};
  return term::solve(holds, options.deadline, kEffort).answer == term::Solution::Answer::Unsatisfiable;
}

void noteDoubt(const Goal& goal, Replay& replay) {
  std::string nanFact;
  std::string otherFact;
  visitNodes(std::array{goal.expected, goal.actual}, [&](const term::Node& node) {
    if (node.kind == term::Kind::Variable) otherFact = "a value that the source leaves undefined";
    if (node.kind != term::Kind::Apply || node.function->fact.empty()) return true;
    (node.function->meaning == Meaning::NanBits ? nanFact : otherFact) = node.function->fact;
    return true;
  });
  if (otherFact.empty() && (nanFact.empty() || !replay.openFact.empty())) return;
  replay.openFact = otherFact.empty() ? nanFact : otherFact;
  replay.onlyNanBits = otherFact.empty();
}

/// Whether `access`, of the target in one block, meets one of the block before or after it.
bool meetsNeighbour(const Trial& trial, const Sample& sample, const exec::Footprint& access) {
  const size_t axis = trial.question().blockAxis().value();
  for (const int64_t step : {1, -1}) {
    Sample next = sample;
    next.integers[axis] += step;
    Trial neighbour(trial.question(), next);
    if (neighbour.isEmpty() || neighbour.run(Side::Source).fault) continue;
    const exec::Outcome theirs = neighbour.run(Side::Target);
    for (const exec::Footprint& other : theirs.footprints) {
      if (other.at.origin() != access.at.origin() || (!other.isStore() && !access.isStore())) continue;
      for (int64_t offset = access.at.offset; offset < access.at.offset + access.length; ++offset) {
        if (access.touches(offset).is(1) && other.touches(offset).is(1)) return true;
      }
    }
  }
  return false;
}

Replay compare(Trial& trial, const Sample& sample, const ReplayOptions& options) {
  exec::Outcome source = trial.run(Side::Source);
  if (leavesMemory(source)) return {.leavesMemory = source.fault};
  if (options.sourceOnly) return {.isInside = true};
  Runs runs(trial, std::move(source));
  Replay result{.isInside = true};
  std::vector<Goal> doubts;
  for (const Obligation& obligation : obligationsOf(runs)) {
    for (Goal& goal : obligation.goals(runs)) {
      if (goal.expected == goal.actual) continue;
      const bool isIndexed =
          goal.side == Side::Source && goal.race &&
          options.indexed.count(goal.race->earlier->op) + options.indexed.count(goal.race->later->op) >
              (options.needsBoth ? 1 : 0);
      if (isIndexed && goal.actual.is(1) && !options.needsBoth)
        return {.indexedRace = violationOf(runs, sample, goal)};
      if (isIndexed || (options.wanted && !options.wanted(goal))) continue;
      // That two accesses may meet, as far as intervals tell, is no counterexample.
      if (goal.race && goal.race->kind == exec::Race::Kind::Indexed) continue;
      if (goal.kind == Goal::Kind::Block && !meetsNeighbour(trial, sample, *goal.race->later)) continue;
      if (!ne(goal.expected, goal.actual).is(1)) {
        doubts.push_back(std::move(goal));
      } else if (!result.violation) {
        result.violation = violationOf(runs, sample, goal);
      }
    }
    if (result.violation) return result;
  }
  std::vector<std::pair<Term, Term>> tried;
  for (const Goal& goal : doubts) {
    if (std::ranges::count(tried, std::pair(goal.expected, goal.actual)) > 0) continue;
    if (neverHolds(goal, trial.question().options))
      return {.violation = violationOf(runs, sample, goal), .isInside = true};
    noteDoubt(goal, result);
    tried.emplace_back(goal.expected, goal.actual);
    if (tried.size() == kMostDoubts) break;
  }
  return result;
}

}  // namespace

Replay replay(const Question& question, const Sample& sample, const ReplayOptions& options) {
  Trial trial(question, sample);
  trial.mostWork = options.mostWork;
  Replay result;
  try {
    if (!trial.isEmpty()) result = compare(trial, sample, options);
  } catch (const exec::Undecided&) {
    // What the specs leave open steers this run, so it shows nothing.
  } catch (const LimitExceeded&) {
    if (options.mostWork == limits::kWork) throw;
  }
  result.work = trial.work();
  return result;
}

}  // namespace lanesmith::prove

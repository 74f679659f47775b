#include "prove/replay.h"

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

Violation violationOf(Trial& trial, const Sample& sample, const Goal& goal,
                      std::span<const exec::Outcome> outcomes) {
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
  for (const exec::Outcome& outcome : outcomes) {
    for (const exec::Footprint& access : outcome.footprints) {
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

Replay compare(Trial& trial, const Sample& sample, const Goal* only) {
  std::vector<exec::Outcome> outcomes;
  outcomes.push_back(trial.run(Side::Source));
  if (leavesMemory(outcomes[0])) return {.leavesMemory = outcomes[0].fault};
  std::vector<Goal> goals = faultGoals(Side::Source, outcomes[0]);
  if (!outcomes[0].fault && trial.question().target != nullptr) {
    outcomes.push_back(trial.run(Side::Target));
    goals = allGoals(trial, outcomes[0], outcomes[1]);
  }
  if (only != nullptr)
    std::erase_if(goals, [&](const Goal& goal) { return goal.kind != only->kind || goal.at != only->at; });
  const auto certain =
      std::ranges::find_if(goals, [](const Goal& goal) { return ne(goal.expected, goal.actual).is(1); });
  if (certain != goals.end()) return {violationOf(trial, sample, *certain, outcomes)};
  Replay result;
  std::vector<std::pair<Term, Term>> tried;
  for (const Goal& goal : goals) {
    if (std::ranges::count(tried, std::pair(goal.expected, goal.actual)) > 0) continue;
    if (neverHolds(goal, trial.question().options)) return {violationOf(trial, sample, goal, outcomes)};
    noteDoubt(goal, result);
    tried.emplace_back(goal.expected, goal.actual);
    if (tried.size() == kMostDoubts) break;
  }
  return result;
}

}  // namespace

Replay replay(const Question& question, const Sample& sample, const Goal* only) {
  Trial trial(question, sample);
  try {
    return compare(trial, sample, only);
  } catch (const exec::Undecided&) {
    return {};
  }
}

}  // namespace lanesmith::prove

#include "prove/guess/contents.h"

#include <algorithm>

#include <fmt/format.h>

#include "exec/naming.h"

namespace lanesmith::prove {
namespace {

using term::Node;
using term::Term;

std::set<const Node*> summariesOf(Term term) {
  std::set<const Node*> found;
  visitNodes(std::array{term},
             [&](const Node& node) { return !exec::isSummary(node) || !found.insert(&node).second; });
  return found;
}

std::string placeOf(const Question& question, const Goal& goal) {
  if (goal.fault) return fmt::format("{}: whether {}", goal.fault->where.str(), goal.fault->message);
  if (goal.kind == Goal::Kind::Memory) {
    return goal.at.frame.isConstant() ? exec::nameOf(question.function(), goal.at.buffer, goal.at.offset)
                                      : exec::nameOf(question.function(), goal.at.buffer);
  }
  return goal.kind == Goal::Kind::Ctrl ? "the CTRL register" : fmt::format("result {}", goal.at.buffer);
}

}  // namespace

Contents::Contents(const Goal& goal)
    : summariesDiffer(summariesOf(goal.expected) != summariesOf(goal.actual)) {
  visitNodes(std::array{goal.expected, goal.actual}, [&](const Node& node) {
    multiplies |= node.bounds != nullptr && factorsOf(node).size() > 1;
    if (node.kind != term::Kind::Apply) return true;
    if (node.function->meaning != term::Function::Meaning::Exact) uninterpreted = node.function;
    reduces |= node.function->identity && std::ranges::any_of(node.operands, [&](Term operand) {
                 return !operand.isConstant() && operand.node().function == node.function;
               });
    return true;
  });
}

Doubt doubtOf(const Question& question, const Goal& goal, const Replay& replayed, Obstacle obstacle) {
  const std::string place = placeOf(question, goal);
  const term::Function* function = obstacle == Obstacle::None ? Contents(goal).uninterpreted : nullptr;
  Doubt doubt{.onlyNanBits = replayed.onlyNanBits};
  if (!replayed.openFact.empty() || (function != nullptr && !function->fact.empty())) {
    doubt.reason = fmt::format("{} depends on an open fact: {}", place,
                               replayed.openFact.empty() ? function->fact : replayed.openFact);
  } else if (function != nullptr) {
    doubt.reason =
        fmt::format("{} depends on the exact values of {}, which are not specified", place, function->name);
  } else {
    doubt.reason =
        fmt::format("{} could be neither proved nor refuted: {}", place,
                    obstacle == Obstacle::None ? "no run was found that shows it" : describe(obstacle));
  }
  return doubt;
}

std::vector<Leak> leaksOf(const Trial& trial, const exec::Outcome& outcome) {
  std::vector<Leak> leaks;
  if (outcome.undefinedBy.empty()) return leaks;
  std::unordered_set<const Node*> seen;
  const auto search = [&](std::span<const Term> terms, const std::string& place) {
    visitNodes(terms, [&](const Node& node) {
      if (!seen.insert(&node).second) return false;
      const auto name =
          exec::isVariable(node, exec::space::kUndefined) ? trial.symbols().nameOf(node) : INT64_MAX;
      if (name < std::ssize(outcome.undefinedBy)) leaks.emplace_back(outcome.undefinedBy[name], place);
      return true;
    });
  };
  const exec::Memory& memory = outcome.state.memory;
  const auto nameOf = [&](isa::BufferId buffer) { return exec::nameOf(trial.question().function(), buffer); };
  for (const auto& [start, page] : memory.pages()) {
    if (!page->written.empty()) search(page->bytes, nameOf(start.buffer));
  }
  for (const isa::BufferId buffer : memory.buffers()) {
    if (const Term base = memory.baseOf(buffer); !base.isNone()) search(std::array{base}, nameOf(buffer));
  }
  for (const isa::Value& result : outcome.results) search(result.terms, "a result");
  return leaks;
}

}  // namespace lanesmith::prove

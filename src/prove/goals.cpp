#include "prove/goals.h"

#include <algorithm>
#include <set>

#include "numeric/values.h"
#include "prove/nans.h"
#include "prove/placement.h"

namespace lanesmith::prove {
namespace {

using exec::Position;
using term::Term;
using Terms = std::span<const Term>;

/// Whether `next` goes on where `previous` ends, inside one computed value.
bool continues(Term previous, Term next) {
  return !previous.isConstant() && !next.isConstant() && &previous.node() == &next.node() &&
         next.low() == previous.low() + previous.width() && next.node().kind != term::Kind::Variable;
}

class Collector {
 public:
  Collector(Trial& trial, bool all) : trial_(trial), all_(all) {}

  /// One goal for each lane: each element where its type is known, or else each run of bytes from one value.
  void compare(Goal::Kind kind, const Position& at, Terms expected, Terms actual,
               std::optional<ir::Element> element = {}) {
    if (!all_ && std::ranges::equal(expected, actual)) return;
    for (size_t first = 0, count = 0; first < expected.size(); first += count) {
      const Position here = at + static_cast<int64_t>(first);
      const ir::Element type =
          element.value_or(kind == Goal::Kind::Memory ? trial_.elementAt(here) : ir::Element::U8);
      const size_t width = bytes(type);
      const bool whole = here.offset % static_cast<int64_t>(width) == 0 && first + width <= expected.size() &&
                         expected[0].width() == 8 && urem(here.frame, term::wide(width)).is(0);
      count = whole ? width : 1;
      while (!whole || width == 1) {
        if (first + count == expected.size() ||
            !continues(expected[first + count - 1], expected[first + count]))
          break;
        ++count;
      }
      Goal goal{kind, join(expected.subspan(first, count)), join(actual.subspan(first, count)), here};
      if (goal.expected != goal.actual && trial_.question().options.nansEqual && whole && count == width &&
          hasNans(type)) {
        goal.expected = withOneNan(trial_.pool(), type, goal.expected);
        goal.actual = withOneNan(trial_.pool(), type, goal.actual);
      }
      add(std::move(goal));
    }
  }

  void add(Goal goal) {
    if (all_ || goal.expected != goal.actual) goals_.push_back(std::move(goal));
  }

  void compareMemory(exec::Memory& source, exec::Memory& target) {
    std::set<Position> written;
    std::set<isa::BufferId> scattered;
    for (const exec::Memory* memory : {&source, &target}) {
      for (const auto& [start, page] : memory->pages()) {
        if (!page.written.empty() && trial_.question().compares(start.buffer)) written.insert(start);
      }
      for (const auto& [buffer, contents] : memory->scattered()) {
        if (trial_.question().compares(buffer)) scattered.insert(buffer);
      }
    }
    for (const isa::BufferId buffer : scattered) {
      add({Goal::Kind::Memory, source.snapshot(buffer), target.snapshot(buffer), Position::fixed(buffer, 0)});
    }
    // The Unified Buffer comes last, since a difference in an argument means more to the user.
    std::vector<Position> pages(written.begin(), written.end());
    std::ranges::rotate(pages, std::ranges::upper_bound(pages, isa::kUnifiedBuffer, {}, &Position::buffer));
    for (const Position& start : pages) {
      if (!scattered.contains(start.buffer))
        compare(Goal::Kind::Memory, start, source.page(start).bytes, target.page(start).bytes);
    }
  }

  void compareResult(const Pair& pair, std::span<const isa::Value> source,
                     std::span<const isa::Value> target) {
    const Question& question = trial_.question();
    const ir::Type& ours = question.function().resultTypes[pair.source];
    const ir::Type& theirs = question.target->function().resultTypes[pair.target];
    const Position at = Position::fixed(pair.source, 0);
    isa::Value expected = source[0];
    isa::Value actual = target[0];
    if (isLogical(theirs) && !isLogical(ours)) expected = Placement(theirs, ours).gather(source);
    if (isLogical(ours) && !isLogical(theirs)) {
      const Placement placement(ours, theirs);
      actual = placement.gather(target);
      for (const int gap : placement.gaps) {
        if (question.options.gapsOut == Gaps::Zero)
          add({Goal::Kind::Gap, term::constant(8, 0), Placement::at(target, gap), at + gap});
      }
    }
    if (ours.is(ir::Type::Kind::Pointer)) {
      add({Goal::Kind::Result, term::wide(expected.buffer), term::wide(actual.buffer), at});
    } else if (isIntegerScalar(ours)) {
      const bool sameBits = bits(ours.element) == bits(theirs.element);
      expected.terms = {numeric::resize(ours.element, expected.terms[0])};
      actual.terms = {numeric::resize(sameBits ? ours.element : theirs.element, actual.terms[0])};
    } else if (ours.is(ir::Type::Kind::Align) && expected.terms.size() != actual.terms.size()) {
      return add({Goal::Kind::Result, term::boolean(false), term::boolean(true), at});
    }
    compare(Goal::Kind::Result, at, expected.terms, actual.terms, ours.element);
  }

  [[nodiscard]] std::vector<Goal> take() { return std::move(goals_); }

 private:
  Trial& trial_;
  bool all_;
  std::vector<Goal> goals_;
};

void append(std::vector<Goal>& goals, std::vector<Goal> more) {
  std::ranges::move(more, std::back_inserter(goals));
}

}  // namespace

std::vector<Goal> faultGoals(Side side, const exec::Outcome& outcome) {
  std::vector<Goal> goals;
  const auto avoid = [&](const exec::Fault& fault, Term when) {
    if (side == Side::Target || fault.kind != exec::Fault::Kind::OutOfRange)
      goals.push_back(Goal::avoiding(side, fault, when));
  };
  for (const exec::Risk& risk : outcome.risks) avoid(risk.fault, risk.when);
  if (outcome.fault) avoid(*outcome.fault, term::boolean(true));
  return goals;
}

std::vector<Goal> equalityGoals(Trial& trial, exec::Outcome& source, exec::Outcome& target, bool all) {
  const Question& question = trial.question();
  Collector collector(trial, all);
  collector.compareMemory(source.memory, target.memory);
  for (const Pair& pair : question.results) {
    collector.compareResult(pair, std::span(source.results).subspan(pair.source),
                            std::span(target.results).subspan(pair.target));
  }
  if (!source.changedCtrl.isNone() || !target.changedCtrl.isNone()) {
    // Languages start from different states. If only one program changes its own, that is what it must
    // restore. If both do, each may keep the bits in which the two start apart.
    const auto entry = [](const exec::Program* program) { return term::wide(program->function().entryCtrl); };
    const Term expected = source.changedCtrl.isNone() ? entry(question.target) : source.changedCtrl;
    Term actual = target.changedCtrl.isNone() ? entry(question.source) : target.changedCtrl;
    const Term apart = entry(question.source) ^ entry(question.target);
    if (!source.changedCtrl.isNone() && !target.changedCtrl.isNone()) {
      const Term keptOwn = eq((expected ^ entry(question.source)) & apart, term::wide(0));
      actual = ite(keptOwn & eq(expected ^ apart, actual), expected, actual);
    }
    collector.add({Goal::Kind::Ctrl, expected, actual, Position::fixed(isa::kUnifiedBuffer, 0)});
  }
  return collector.take();
}

std::vector<Goal> allGoals(Trial& trial, exec::Outcome& source, exec::Outcome& target) {
  std::vector<Goal> goals = faultGoals(Side::Source, source);
  if (source.fault) return goals;
  append(goals, faultGoals(Side::Target, target));
  if (target.fault) return goals;
  append(goals, equalityGoals(trial, source, target));
  append(goals, extentGoals(trial.question(), source, target));
  append(goals, exposureGoals(source, target));
  append(goals, conductGoals(trial.question(), source, target));
  return goals;
}

}  // namespace lanesmith::prove

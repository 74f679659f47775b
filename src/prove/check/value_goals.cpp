// Both programs leave the same bytes and return the same values.
#include <algorithm>
#include <set>

#include "numeric/values.h"
#include "prove/check/goals.h"
#include "prove/check/refinement.h"
#include "prove/check/reroll.h"
#include "prove/lane/nans.h"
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
  explicit Collector(Trial& trial) : trial_(trial) {}

  /// One goal for each lane: each element where its type is known, or else each run of bytes from one value.
  void compare(Goal::Kind kind, const Position& at, Terms expected, Terms actual,
               std::optional<ir::Element> element = {}) {
    if (std::ranges::equal(expected, actual)) return;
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
        goal.expected = withOneNan(trial_.pool(), type, chooseUndefined(goal.expected, goal.actual));
        goal.actual = withOneNan(trial_.pool(), type, goal.actual);
      }
      add(std::move(goal));
    }
  }

  void add(Goal goal) {
    if (goal.expected != goal.actual) goals_.push_back(std::move(goal));
  }

  /// The two are at the same places.
  void compareWrites(const Writes& source, const Writes& target) {
    for (auto next = source.begin(); next != source.end();) {
      const Position start = next->first;
      std::vector<Term> expected;
      std::vector<Term> actual;
      for (; next != source.end() && next->first == start + std::ssize(expected); ++next) {
        expected.push_back(next->second.value);
        actual.push_back(target.at(next->first).value);
      }
      compare(Goal::Kind::Memory, start, expected, actual);
    }
  }

  /// Page by page if the two have one base, and the stores of one never overlap those of the other out of
  /// step. Otherwise write by write if they can be lined up, and else as one term.
  void compareBuffer(isa::BufferId buffer, exec::Memory& source, exec::Memory& target) {
    const auto collides = [&](const exec::Cluster& ours) {
      return std::ranges::any_of(target.storesTo(buffer), [&](const exec::Cluster& theirs) {
        return mayOverlap(trial_.symbols(), ours, theirs, {nullptr, true});
      });
    };
    const bool shareBase = source.baseOf(buffer) == target.baseOf(buffer);
    if (!shareBase || std::ranges::any_of(source.storesTo(buffer), collides)) {
      const auto sides =
          shareBase ? reroll(trial_.symbols(), std::ref(trial_.normalForms()), buffer, source, target)
                    : std::nullopt;
      if (sides) return compareWrites((*sides)[0], (*sides)[1]);
      return add({Goal::Kind::Memory, source.contents(buffer, nullptr), target.contents(buffer, nullptr),
                  Position::fixed(buffer, 0)});
    }
    std::set<Position> written;
    for (const exec::Memory* memory : {&source, &target}) {
      for (const auto& [start, page] : memory->pages()) {
        if (start.buffer == buffer && !page->written.empty()) written.insert(start);
      }
    }
    for (const Position& start : written)
      compare(Goal::Kind::Memory, start, source.page(start).bytes, target.page(start).bytes);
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
  std::vector<Goal> goals_;
};

}  // namespace

std::vector<Goal> memoryGoals(Runs& runs) {
  exec::Memory& source = runs.source.state.memory;
  exec::Memory& target = runs.target->state.memory;
  std::set<isa::BufferId> written;
  for (const exec::Memory* memory : {&source, &target})
    std::ranges::copy(memory->buffers(), std::inserter(written, written.end()));
  // The Unified Buffer comes last, since a difference in an argument means more to the user.
  std::vector<isa::BufferId> buffers(written.begin(), written.end());
  std::ranges::rotate(buffers, std::ranges::upper_bound(buffers, isa::kUnifiedBuffer));
  Collector collector(runs.trial);
  for (const isa::BufferId buffer : buffers) {
    if (runs.question().compares(buffer)) collector.compareBuffer(buffer, source, target);
  }
  return collector.take();
}

std::vector<Goal> resultGoals(Runs& runs) {
  Collector collector(runs.trial);
  for (const Pair& pair : runs.question().results) {
    collector.compareResult(pair, std::span(runs.source.results).subspan(pair.source),
                            std::span(runs.target->results).subspan(pair.target));
  }
  return collector.take();
}

}  // namespace lanesmith::prove

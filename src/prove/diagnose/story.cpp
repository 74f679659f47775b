#include "prove/diagnose/story.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "exec/naming.h"
#include "numeric/values.h"
#include "prove/check/discharger.h"
#include "prove/diagnose/blame.h"
#include "prove/diagnose/simplest.h"
#include "prove/diagnose/spelling.h"
#include "support/arithmetic.h"
#include "support/text.h"

namespace lanesmith::prove {
namespace {

using exec::Position;
using Lines = std::vector<std::string>;
using term::Term;

/// Past this many, the elements that differ are not counted.
constexpr size_t kMostCounted = 1 << 14;
constexpr int64_t kMostWork = 1 << 25;

std::string listed(const Lines& items) { return items.empty() ? "" : "with " + enumerated(items, "and"); }

Lines integerLines(const Question& question, const std::vector<int64_t>& integers) {
  Lines items;
  for (const auto& [name, value] : question.spell(integers))
    items.push_back(fmt::format("{} = {}", name, value));
  return items;
}

bool isResult(const Violation& violation) {
  return violation.kind == Goal::Kind::Result || violation.kind == Goal::Kind::Gap;
}

ir::Element elementOf(const Question& question, const Violation& violation) {
  return isResult(violation) ? exec::elementOf(question.function().resultTypes[violation.buffer])
                             : exec::elementOf(question.function(), violation.buffer);
}

Counterexample counterexampleOf(const Question& question, const Violation& violation, Lines lines) {
  std::erase(lines, "");
  // A field is part of its buffer's contents.
  auto scalars = question.spell(violation.sample.integers);
  scalars.resize(scalars.size() - std::ranges::count_if(question.parameters, [](const Parameter& one) {
                   return one.field.has_value();
                 }));
  return {isResult(violation) ? -1 : violation.buffer,
          floorDiv(violation.offset, bytes(elementOf(question, violation))),
          std::move(scalars),
          fmt::format("{}", fmt::join(lines, "\n  ")),
          violation.inputs,
          violation.unifiedBuffer};
}

std::string placeOf(const Question& question, const Violation& violation) {
  if (violation.kind == Goal::Kind::Memory)
    return exec::nameOf(question.function(), violation.buffer, violation.offset);
  if (violation.kind == Goal::Kind::Gap)
    return fmt::format("byte {} of result {}, in a gap lane,", violation.offset, violation.buffer);
  if (question.function().resultTypes[violation.buffer].lanes == 0 && violation.width > 1)
    return fmt::format("result {}", violation.buffer);
  return fmt::format("lane {} of result {}", violation.offset / bytes(elementOf(question, violation)),
                     violation.buffer);
}

std::string outcomesOf(const Violation& violation, ir::Element element, const std::string& inputs) {
  const auto spell = [&](const std::optional<uint64_t>& bits) {
    return bits                                               ? spellBits(element, violation.width, *bits)
           : element == ir::Element::U8 || isInteger(element) ? "a value with unspecified bits"
                                                              : "a NaN";
  };
  return fmt::format("{}{}the source {} {} and the target {}", inputs, inputs.empty() ? "" : ", ",
                     isResult(violation) ? "returns" : "leaves", spell(violation.expected),
                     spell(violation.actual));
}

/// Whether `value` is what the place of `goal` held at the start.
bool isOld(const Speller& spell, const Goal& goal, Term value) {
  return goal.kind == Goal::Kind::Memory && exec::asInput(value) &&
         spell.inputsOf(std::array{value}, 1) == std::vector{goal.at};
}

std::string headlineOf(Trial& trial, const Goal& goal, const std::string& place) {
  const bool alike = Speller(trial)(goal.expected) == Speller(trial)(goal.actual);
  const Speller spell(trial, alike);
  if (isOld(spell, goal, goal.expected))
    return fmt::format("{} should be left alone but becomes {}", place, spell(goal.actual));
  if (isOld(spell, goal, goal.actual))
    return fmt::format("{} should be {} but is never written", place, spell(goal.expected));
  if (spell(goal.expected) == spell(goal.actual)) return fmt::format("{} differs", place);
  return fmt::format("{} should be {} but is {}", place, spell(goal.expected), spell(goal.actual));
}

/// How many elements of one buffer differ, as a pattern if they repeat.
std::string extentOf(const std::set<int64_t>& elements) {
  if (elements.size() < 2) return "";
  const int64_t last = *elements.rbegin();
  const std::string_view rest = elements.size() > kMostCounted ? "; later ones were not counted" : "";
  if (last - *elements.begin() + 1 == std::ssize(elements))
    return fmt::format("elements {} to {} differ{}", *elements.begin(), last, rest);
  for (int64_t period = 2; period * 3 / 2 <= last; period *= 2) {
    const auto repeats = [&](int64_t at) {
      return (at + period > last || elements.contains(at + period)) &&
             (at < period || elements.contains(at - period));
    };
    if (std::ranges::all_of(elements, repeats))
      return fmt::format("{} of every {} elements differ",
                         std::distance(elements.begin(), elements.lower_bound(period)), period);
  }
  return fmt::format("{} elements differ, up to element {}{}", elements.size(), last, rest);
}

bool covers(const Goal& goal, const Violation& violation) {
  return goal.kind == violation.kind && goal.at.buffer == violation.buffer &&
         goal.at.offset <= violation.offset &&
         violation.offset < goal.at.offset + (goal.actual.width() + 7) / 8;
}

/// The story of a difference, from a symbolic execution at its integers.
std::optional<Counterexample> tellSymbolically(const Question& question, Violation violation,
                                               Lemmas& lemmas) {
  Trial trial(question, Case(question, violation.sample.integers));
  trial.mostWork = kMostWork;
  Runs runs(trial, trial.run(Side::Source));
  if (!runs.target || runs.target->fault) return std::nullopt;
  const std::vector<Goal> goals = isResult(violation) ? resultGoals(runs) : memoryGoals(runs);

  Discharger discharger(trial, lemmas);
  const Goal* first = nullptr;
  std::set<int64_t> elements;
  for (const Goal& goal : goals) {
    if (goal.kind != violation.kind || (first != nullptr && goal.at.buffer != first->at.buffer) ||
        elements.size() > kMostCounted)
      continue;
    if (discharger.judge(goal.expected, goal.actual, Effort::Quick).status != Status::Refuted &&
        !covers(goal, violation))
      continue;
    if (first == nullptr) first = &goal;
    elements.insert(goal.at.offset / bytes(goal.kind == Goal::Kind::Memory ? trial.elementAt(goal.at)
                                                                           : elementOf(question, violation)));
  }
  std::optional<Violation> simplest =
      first != nullptr ? simplestViolation(trial, *first, violation) : std::nullopt;
  if (simplest) violation = std::move(*simplest);
  const auto goal = std::ranges::find_if(goals, [&](const Goal& each) { return covers(each, violation); });
  if (goal == goals.end()) return std::nullopt;

  Lines inputs = integerLines(question, violation.sample.integers);
  for (const Position& at : Speller(trial).inputsOf(std::array{goal->expected, goal->actual}, kMostInputs)) {
    const ir::Element element = trial.elementAt(at);
    inputs.push_back(fmt::format("{} = {}", exec::nameOf(question.function(), at.buffer, at.offset),
                                 numeric::formatValue(element, inputOf(violation, at, element))));
  }
  const Speller speller(trial);
  Lines lines =
      blame(trial, *goal, isOld(speller, *goal, goal->expected) || isOld(speller, *goal, goal->actual));
  lines.insert(lines.begin(), headlineOf(trial, *goal, placeOf(question, violation)));
  lines.push_back(outcomesOf(violation,
                             isResult(violation) ? elementOf(question, violation) : trial.elementAt(goal->at),
                             listed(inputs)));
  if (first != nullptr && first->at.buffer == violation.buffer) lines.push_back(extentOf(elements));
  return counterexampleOf(question, violation, lines);
}

}  // namespace

std::string withIntegers(const Question& question, const std::vector<int64_t>& integers) {
  return listed(integerLines(question, integers));
}

std::string spellIntegers(const Question& question, const std::vector<int64_t>& integers) {
  return fmt::format("{}", fmt::join(integerLines(question, integers), ", "));
}

Faulty tellFault(const Question& question, const Violation& violation) {
  const exec::Fault& fault = *violation.fault;
  Lines lines{
      fmt::format("in the {}, {}", violation.side == Side::Source ? "source" : "target", fault.message),
      fault.where.str() + ": the fault is here"};
  for (const Location& call : fault.where.calls()) lines.push_back("  called from " + call.str());
  if (fault.other) lines.push_back(fault.other->str() + ": the earlier access is here");
  lines.push_back(withIntegers(question, violation.sample.integers));
  return {violation.side, fault, counterexampleOf(question, violation, lines)};
}

Counterexample tellDifference(const Question& question, const Violation& violation, Lemmas& lemmas) {
  const std::string integers = withIntegers(question, violation.sample.integers);
  if (violation.kind == Goal::Kind::Ctrl) {
    return counterexampleOf(
        question, violation,
        {"the programs do not leave the CTRL register alike: a program that changes it must restore it",
         fmt::format("it should end as {:#x} but is {:#x}", violation.expected.value_or(0),
                     violation.actual.value_or(0)),
         integers});
  }
  try {
    if (auto told = tellSymbolically(question, violation, lemmas)) return std::move(*told);
  } catch (const exec::Undecided&) {
    // The replay stands even where no symbolic execution does.
  } catch (const LimitExceeded&) {
    // Or where it would take too long.
  }
  return counterexampleOf(question, violation,
                          {placeOf(question, violation) + " differs",
                           outcomesOf(violation, elementOf(question, violation), integers)});
}

}  // namespace lanesmith::prove

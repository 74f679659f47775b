#include "prove/diagnose/simplest.h"

#include "numeric/values.h"
#include "prove/diagnose/spelling.h"
#include "support/bytes.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

using exec::Position;
using term::Term;

void assign(Sample& sample, const Position& at, ir::Element element, uint64_t bits) {
  for (int byte = 0; byte < bytes(element); ++byte)
    sample.bytes[{at.buffer, at.offset + byte}] = static_cast<uint8_t>(bits >> (8 * byte));
}

/// Evaluates just the goal, which is far cheaper than a replay.
bool tellsApart(const Trial& trial, const Goal& goal, const Sample& sample) {
  term::Pool pool(term::Pool::Mode::Refute);
  term::Rewriter evaluate(pool, [&](const term::Node& node, std::span<const Term>) {
    const auto at = node.kind == term::Kind::Variable ? trial.symbols().locate(node.symbol) : std::nullopt;
    if (!at) return Term{};
    std::array<Term, 8> word;
    sample.fill(*at, ir::Element::U8, word);
    return join(word);
  });
  return ne(evaluate(goal.expected), evaluate(goal.actual)).is(1);
}

/// One input takes an interesting value while the rest are all zero, or all one.
std::optional<Sample> plainSample(const Trial& trial, const Goal& goal, const Sample& blank,
                                  std::span<const Position> inputs) {
  for (const double rest : {0.0, 1.0}) {
    Sample base = blank;
    for (const Position& at : inputs)
      assign(base, at, trial.elementAt(at), numeric::fromDouble(trial.elementAt(at), rest));
    for (const Position& at : inputs) {
      for (const uint64_t bits : numeric::interestingValues(trial.elementAt(at))) {
        Sample sample = base;
        assign(sample, at, trial.elementAt(at), bits);
        if (tellsApart(trial, goal, sample)) return sample;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

uint64_t inputOf(const Violation& violation, const Position& at, ir::Element element) {
  if (at.buffer == isa::kUnifiedBuffer) return valueAt(violation.unifiedBuffer, at.offset, bytes(element));
  const exec::Datum& input = violation.inputs[at.buffer];
  return input.scalar | valueAt(input.bytes, at.offset, bytes(element));
}

std::optional<Violation> simplestViolation(Trial& trial, const Goal& goal, const Violation& known) {
  const std::vector<Position> inputs =
      Speller(trial).inputsOf(std::array{goal.expected, goal.actual}, kMostInputs);
  Sample sample{.integers = known.sample.integers, .junk = known.sample.junk};
  if (const auto plain = plainSample(trial, goal, sample, inputs)) {
    sample = *plain;
  } else {
    for (const Position& at : inputs)
      assign(sample, at, trial.elementAt(at), inputOf(known, at, trial.elementAt(at)));
  }
  const auto isSame = [&](const Goal& other) { return other.kind == goal.kind && other.at == goal.at; };
  return replay(trial.question(), sample, {isSame}).violation;
}

}  // namespace lanesmith::prove

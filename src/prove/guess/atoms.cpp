#include "prove/guess/atoms.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lanesmith::prove {

using term::Node;
using term::Term;

namespace {
/// A longer sum would tell the user little.
constexpr size_t kMostSpelled = 4;
}  // namespace

std::vector<const Node*> partsIn(const exec::Symbols& symbols, std::span<const Term> terms) {
  std::vector<const Node*> parts;
  std::unordered_set<const Node*> seen;
  for (std::vector<Term> pending(terms.begin(), terms.end()); !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (next.isConstant() || !seen.insert(&next.node()).second) continue;
    if (partOf(next.node())) parts.push_back(&next.node());
    std::ranges::copy(symbols.inputsOf(next.node()), std::back_inserter(pending));
  }
  std::ranges::sort(parts, {}, &Node::id);
  return parts;
}

std::set<size_t> parametersIn(const exec::Symbols& symbols, std::span<const Term> terms) {
  std::set<size_t> parameters;
  for (const Node* node : partsIn(symbols, terms)) parameters.insert(partOf(*node)->parameter);
  return parameters;
}

bool isWrap(const Case& values, const Node& atom) {
  constexpr Wide kLeastModulus = 1 << 15;
  if (atom.bounds == nullptr) return false;
  if (isOpaque(atom)) return true;
  const std::optional<term::Quotient> quotient = asQuotient(atom);
  if (!quotient) return false;
  Wide period = 1;
  for (const auto& [node, coefficient] : toLinear(quotient->dividend).parts) {
    const std::optional<Part> part = partOf(*node);
    if (part && !part->isRemainder) period = std::max<Wide>(period, values.axes()[part->parameter].period);
  }
  return quotient->divisor * period >= kLeastModulus;
}

std::string spell(const Trial& trial, Term condition) {
  const std::optional<term::Literal> literal = asLiteral(condition);
  if (!literal) return "";
  const Node& subject = *literal->subject;
  if (subject.kind == term::Kind::UDiv && literal->holds && literal->threshold == 0)
    return spell(trial, sle(subject.operands[1], subject.operands[0]));
  // The condition is that this is not negative.
  term::Linear rest =
      toLinear((whole(*literal->subject) - term::wide(Wide{literal->threshold} + literal->holds)) *
               term::wide(literal->holds ? 1 : -1));
  std::array<std::vector<std::string>, 2> sides;
  while (!rest.parts.empty()) {
    // A product of counts leads the product of their parameters.
    const auto counts = [](const auto& part) {
      return std::ranges::count_if(factorsOf(*part.basis), [](const Node* factor) {
        return partOf(*factor) && !partOf(*factor)->isRemainder;
      });
    };
    const auto [leader, coefficient] = *std::ranges::max_element(rest.parts, {}, counts);
    Term product = term::wide(1);
    std::vector<std::string> factors;
    for (const Node* factor : factorsOf(*leader)) {
      const std::optional<Part> part = partOf(*factor);
      if (!part) return "";
      product = product * trial.integers()[part->parameter];
      factors.push_back(trial.question().parameters[part->parameter].name);
    }
    const int64_t unit = toLinear(product).coefficient(leader);
    if (unit <= 0 || coefficient % unit != 0 || sides[0].size() + sides[1].size() == kMostSpelled) return "";
    rest.add(toLinear(product), -coefficient / unit);
    if (std::abs(coefficient / unit) != 1)
      factors.insert(factors.begin(), std::to_string(std::abs(coefficient / unit)));
    sides[coefficient < 0].push_back(fmt::format("{}", fmt::join(factors, " * ")));
  }
  if (rest.constant != 0) sides[rest.constant < 0].push_back(std::to_string(std::abs(rest.constant)));
  const auto sum = [&](size_t side) {
    return sides[side].empty() ? "0" : fmt::format("{}", fmt::join(sides[side], " + "));
  };
  const bool isBound = sides[0].size() == (rest.constant > 0 ? 1U : 0U);
  return isBound ? sum(1) + " <= " + sum(0) : sum(0) + " >= " + sum(1);
}

int64_t cycleOf(int64_t coefficient, int64_t divisor) {
  return divisor / std::gcd(coefficient % divisor, divisor);
}

std::vector<Term> framesOf(const exec::Outcome& outcome) {
  std::vector<Term> frames;
  std::unordered_set<Term, term::TermHash> seen;
  for (const exec::Footprint& access : outcome.footprints) {
    const Term frame = access.at.frame;
    if (!frame.isConstant() && !isFromData(frame) && seen.insert(frame).second) frames.push_back(frame);
  }
  return frames;
}

std::vector<Term> skewsOf(const Runs& runs) {
  using ir::kBlockBytes;
  std::vector<Term> skews;
  const auto add = [&](const exec::Outcome& outcome, const ir::Function& function) {
    for (const exec::Footprint& access : outcome.footprints) {
      const auto isStream = [&](ir::ValueId value) {
        return function.typeOf(value).is(ir::Type::Kind::Align);
      };
      if (!isFromData(access.at.frame) && std::ranges::any_of(access.op->operands, isStream))
        skews.push_back(urem(access.at.frame, term::wide(kBlockBytes)));
    }
  };
  add(runs.source, runs.question().function());
  if (runs.target) add(*runs.target, runs.question().target->function());
  return skews;
}

}  // namespace lanesmith::prove

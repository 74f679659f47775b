#include "prove/breaks.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "support/arithmetic.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

using term::Kind;
using term::Linear;
using term::Node;
using term::Symbol;
using term::Term;

/// A slice of up to this many bits is taken for a remainder, and a wider one for a narrow integer type.
constexpr int kWidestRemainder = 14;
constexpr int kWidestWrap = 32;

const Node* find(const Linear& linear, Symbol variable) {
  for (const auto& [node, coefficient] : linear.parts) {
    if (node->kind == Kind::Variable && node->symbol == variable) return node;
  }
  return nullptr;
}

int64_t cycleOf(Term dividend, Symbol variable, int64_t modulus) {
  const Linear linear = isBounded(dividend) ? toLinear(dividend) : Linear{};
  const Node* node = find(linear, variable);
  return node == nullptr ? 1 : modulus / std::gcd(linear.coefficient(*node) % modulus, modulus);
}

bool isNarrowed(Term term) {
  return !term.isConstant() && isBounded(term) && term.node().width == 64 && term.width() < 64;
}

/// Adds the values of the variable between which `linear` may or may not have reached `edge`.
void addCrossing(Linear linear, Symbol variable, Wide edge, std::set<Wide>& starts) {
  const Node* node = find(linear, variable);
  if (node == nullptr) return;
  const Wide slope = linear.coefficient(*node);
  const Range rest = linear.add({{{node, 1}}}, static_cast<int64_t>(-slope)).range();
  const Range values = rangeOf(whole(*node));
  for (const Wide offset : {rest.low, rest.high}) {
    const Wide start =
        slope > 0 ? floorDiv(edge - offset - 1, slope) + 1 : floorDiv(offset - edge, -slope) + 1;
    if (values.low < start && start <= values.high) starts.insert(start);
  }
}

void addCrossings(const Node& node, Symbol variable, std::set<Wide>& starts) {
  if (isComparison(node.kind)) {
    const Linear gap = toLinear(node.operands[1]).add(toLinear(node.operands[0]), -1);
    addCrossing(gap, variable, 1, starts);
    if (node.kind == Kind::Eq) addCrossing(gap, variable, 0, starts);
  }
  for (const Term operand : node.operands) {
    if (operand.isConstant() || operand.node().width != 64 || operand.low() != 0 ||
        operand.width() <= kWidestRemainder)
      continue;
    const Linear linear = toLinear(operand);
    const Wide modulus = Wide{1} << operand.width();
    const Wide least = node.kind == Kind::SignExtend || operand.width() == 64 ? -modulus / 2 : 0;
    // Of the places where it wraps, the two nearest to zero.
    const Range range = linear.range();
    const Wide below = floorDiv(range.nearest(0) - least, modulus) * modulus + least;
    for (const Wide edge : {below, below + modulus}) addCrossing(linear, variable, edge, starts);
  }
}

}  // namespace

Cycles cyclesOf(Term term, Symbol variable) {
  Cycles cycles;
  const auto divides = [&](Term dividend, uint64_t divisor) {
    if (divisor == 0 || divisor > kLongestPeriod || cycles.quotients > kLongestPeriod) return;
    cycles.quotients = std::lcm(cycles.quotients, cycleOf(dividend, variable, static_cast<int64_t>(divisor)));
  };
  visitNodes(std::array{term}, [&](const Node& node) {
    const bool byConstant = node.operands.size() == 2 && node.operands[1].isConstant();
    if (byConstant && node.kind >= Kind::UDiv && node.kind <= Kind::SRem) {
      divides(node.operands[0], node.operands[1].value());
    } else if (byConstant && (node.kind == Kind::LShr || node.kind == Kind::AShr)) {
      divides(node.operands[0], term::fold(Kind::Shl, 64, 1, node.operands[1].value()));
    }
    for (const Term operand : node.operands) {
      const int end = operand.low() + operand.width();
      if (!isNarrowed(operand) || end > kWidestWrap) continue;
      if (operand.width() <= kWidestRemainder) {
        divides(whole(operand.node()), uint64_t{1} << end);
      } else {
        cycles.wraps = std::max(cycles.wraps, cycleOf(whole(operand.node()), variable, int64_t{1} << end));
      }
    }
    return true;
  });
  return cycles;
}

std::vector<Wide> stretches(Term term, const Range& variable, int64_t slack) {
  std::vector<Wide> starts;
  uint64_t least = tabulated(term, 0);
  uint64_t most = least;
  for (size_t at = 1; at < static_cast<size_t>(variable.size()); ++at) {
    const uint64_t value = tabulated(term, at);
    least = std::min(least, value);
    most = std::max(most, value);
    if (most - least <= static_cast<uint64_t>(slack) && (least ^ most) >> 63 == 0) continue;
    starts.push_back(variable.low + at);
    least = most = value;
  }
  return starts;
}

std::vector<Wide> thresholds(Term term, Symbol variable) {
  std::set<Wide> starts;
  for (const Node* node : nodesOf(std::array{term})) {
    if (node->bounds != nullptr && starts.empty()) addCrossings(*node, variable, starts);
  }
  return {starts.begin(), starts.end()};
}

}  // namespace lanesmith::prove

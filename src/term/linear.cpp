// Polynomials: sums and products of atoms, and the terms that stand for them.
#include <algorithm>
#include <array>

#include "term/state.h"

namespace lanesmith::term {
namespace {

/// Larger products are not multiplied out.
constexpr size_t kMostProducts = 24;
constexpr size_t kMostFactors = 5;

Linear atom(Term term) {
  if (term.isConstant()) return term.signedValue();
  return Linear::of(&term.node());
}

size_t degreeOf(const Linear& linear) {
  size_t degree = 0;
  for (const auto& [part, factor] : linear.parts) degree = std::max(degree, factorsOf(*part).size());
  return degree;
}

Linear monomial(const Node& a, const Node& b) {
  std::vector<const Node*> factors;
  std::ranges::merge(factorsOf(a), factorsOf(b), std::back_inserter(factors), {}, &Node::id, &Node::id);
  Term product = whole(*factors[0]);
  for (const Node* factor : std::span(factors).subspan(1))
    product = rawNode(Kind::Mul, 64, {product, whole(*factor)});
  return atom(product);
}

}  // namespace

std::vector<const Node*> factorsOf(const Node& part) {
  if (!isProduct(part)) return {&part};
  std::vector<const Node*> factors = factorsOf(part.operands[0].node());
  factors.push_back(&part.operands[1].node());
  return factors;
}

Linear opaque(Term term) { return atom(rawNode(Kind::SignExtend, 64, {term})); }

Linear exact(Term term) {
  Linear linear = toLinear(term);
  if (term.isConstant() || term.node().bounds->exact) return linear;
  const Range range = rangeOf(linear);
  if (!range.within(signedRange(64))) return opaque(term);
  term.node().bounds->exact = true;
  term.node().bounds->range = range;
  return linear;
}

Linear multiply(Term a, Term b) {
  Linear x = reduced(toLinear(a), a.width());
  Linear y = reduced(toLinear(b), b.width());
  if (x.parts.size() * y.parts.size() > kMostProducts || degreeOf(x) + degreeOf(y) > kMostFactors) {
    if (!x.parts.empty() && !y.parts.empty())
      return monomial(*opaque(fromLinear(x)).parts[0].basis, *opaque(fromLinear(y)).parts[0].basis);
  }
  Linear product = Linear{}.add(x, y.constant).add(y.variablePart(), x.constant);
  for (const auto& [first, p] : x.parts) {
    for (const auto& [second, q] : y.parts) product.add(monomial(*first, *second), wrappingProduct(p, q));
  }
  return product;
}

Linear reduced(const Linear& linear, int width) {
  if (width == 64) return linear;
  Linear kept(linear.constant);
  for (const auto& [node, factor] : linear.parts) {
    if (constant(width, factor).is(0)) continue;
    kept.add(isOpaque(*node) ? reduced(toLinear(node->operands[0]), width) : atom(whole(*node)), factor);
  }
  std::erase_if(kept.parts, [&](const auto& part) { return constant(width, part.coefficient).is(0); });
  return kept;
}

Linear toLinear(Term term) {
  if (term.isConstant()) return atom(term);
  const Node& node = term.node();
  if (node.width == 64 && term.low() == 0)
    return node.bounds->linear.parts.empty() ? atom(whole(node)) : node.bounds->linear;
  if (node.width == 64 && term.low() < 63)
    return toLinear(floorQuotient(whole(node), int64_t{1} << term.low()));
  if (term.width() == 1 && node.width == 1) return toLinear(ite(term, wide(1), wide(0)));
  if (const Node* choice = wholeNode(term, Kind::Ite)) {
    const auto arm = [&](size_t index) { return fromLinear(toLinear(choice->operands[index])); };
    return toLinear(ite(choice->operands[0], arm(1), arm(2)));
  }
  return atom(rawNode(Kind::Concat, 64, {constant(64 - term.width(), 0), term}));
}

Term fromLinear(const Linear& linear, int width) {
  if (width < 64) return extract(fromLinear(reduced(linear, width)), 0, width);
  Term sum = wide(0);
  Linear built;
  for (const auto& [node, coefficient] : linear.parts) {
    const Linear single = Linear::of(node, coefficient);
    const Term part = coefficient == 1
                          ? whole(*node)
                          : rawNode(Kind::Mul, 64, std::array{whole(*node), wide(coefficient)}, &single);
    built.add(single);
    if (sum.isConstant() && part.isConstant()) {
      sum = sum + part;
    } else {
      sum = sum.is(0) ? part : rawNode(Kind::Add, 64, std::array{sum, part}, &built);
    }
  }
  const Term last = wide(linear.constant);
  if (last.is(0)) return sum;
  return sum.isConstant() ? sum + last : rawNode(Kind::Add, 64, std::array{sum, last}, &linear);
}

}  // namespace lanesmith::term

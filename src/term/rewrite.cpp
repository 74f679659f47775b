#include "term/rewrite.h"

#include <algorithm>
#include <cassert>
#include <unordered_set>
#include <vector>

namespace lanesmith::term {

Term rebuild(Pool& pool, const Node& node, std::span<const Term> operands) {
  assert(node.kind != Kind::Variable);
  switch (node.kind) {
    case Kind::Apply: return pool.apply(*node.function, operands);
    case Kind::Concat: return join(std::vector(operands.rbegin(), operands.rend()));
    case Kind::SignExtend: return sext(operands[0], node.width);
    case Kind::Ite: return ite(operands[0], operands[1], operands[2]);
    case Kind::Not: return ~operands[0];
    default: return binary(node.kind, operands[0], operands[1]);
  }
}

bool associates(const Node& node) {
  using Order = Function::Order;
  if (node.kind != Kind::Apply) return isAssociative(node.kind);
  const Pool::Options& options = node.pool->options();
  const Order order = node.function->order;
  return order == Order::Free || (order == Order::Sum && options.reorder) ||
         (order == Order::FreeButForNan && (options.nansEqual || options.reorder));
}

Term Rewriter::mapped(Term term) const {
  if (term.isConstant() || (enters_ && !enters_(term.node()))) return term;
  const auto known = done_.find(&term.node());
  return known == done_.end() ? Term{} : extract(known->second, term.low(), term.width());
}

// With a stack of its own, since an accumulator's term is as deep as its loop is long.
Term Rewriter::operator()(Term term) {
  if (const Term known = mapped(term); !known.isNone()) return known;
  std::vector<const Node*> pending{&term.node()};
  std::vector<Term> operands;
  while (!pending.empty()) {
    const Node& node = *pending.back();
    if (done_.contains(&node)) {
      pending.pop_back();
      continue;
    }
    operands.clear();
    for (const Term operand : node.operands) {
      operands.push_back(mapped(operand));
      if (operands.back().isNone()) pending.push_back(&operand.node());
    }
    if (pending.back() != &node) continue;
    Term result = rule_(node, operands);
    if (result.isNone() && node.kind == Kind::Variable) result = pool_.variable(node.width, node.symbol);
    done_.emplace(&node, result.isNone() ? rebuild(pool_, node, operands) : result);
  }
  return mapped(term);
}

void visitNodes(std::span<const Term> roots, const std::function<bool(const Node&)>& visit) {
  std::unordered_set<const Node*> seen;
  std::vector<Term> pending(roots.rbegin(), roots.rend());
  while (!pending.empty()) {
    const Term term = pending.back();
    pending.pop_back();
    if (term.isConstant() || !seen.insert(&term.node()).second || !visit(term.node())) continue;
    pending.insert(pending.end(), term.node().operands.rbegin(), term.node().operands.rend());
  }
}

const Node* findNode(std::span<const Term> roots, const std::function<bool(const Node&)>& wanted) {
  const Node* found = nullptr;
  visitNodes(roots, [&](const Node& node) {
    if (found == nullptr && wanted(node)) found = &node;
    return found == nullptr;
  });
  return found;
}

std::vector<const Node*> nodesOf(std::span<const Term> roots) {
  std::vector<const Node*> nodes;
  visitNodes(roots, [&](const Node& node) {
    nodes.push_back(&node);
    return true;
  });
  std::ranges::sort(nodes, {}, &Node::id);
  return nodes;
}

Term expand(Term term, const std::function<bool(const Function&)>& opens) {
  if (term.isConstant()) return term;
  Pool& pool = *term.node().pool;
  // A circuit may apply other functions, so go round until none is left.
  for (bool changed = true; changed;) {
    changed = false;
    term = Rewriter(pool, [&](const Node& node, std::span<const Term> operands) {
      if (node.kind != Kind::Apply || node.function->meaning != Function::Meaning::Exact) return Term{};
      if (opens && !opens(*node.function)) return Term{};
      changed = true;
      return node.function->define(pool, operands);
    })(term);
  }
  return term;
}

}  // namespace lanesmith::term

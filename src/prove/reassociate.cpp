#include "prove/reassociate.h"

#include <algorithm>
#include <vector>

#include "term/bounded.h"

namespace lanesmith::prove {
namespace {

using Order = term::Function::Order;
using term::Kind;
using term::Node;
using term::Term;

/// A shared subtree counts once for each use, so a tree can be far larger than its term.
constexpr size_t kMostLeaves = 1 << 18;

/// The low bits of a wider integer sum are the sum of its operands' low bits, so those count too.
bool sameOperation(const Node& node, Term operand) {
  if (operand.isConstant() || operand.low() != 0) return false;
  const Node& inner = operand.node();
  return inner.kind == node.kind && inner.function == node.function && inner.bounds == nullptr &&
         (inner.width == node.width || node.kind != Kind::Apply);
}

bool associates(const Node& node, const term::Pool::Options& options) {
  if (node.kind != Kind::Apply) return isAssociative(node.kind);
  const Order order = node.function->order;
  return order == Order::Free || (order == Order::Sum && options.reorder) ||
         (order == Order::FreeButForNan && (options.nansEqual || options.reorder));
}

/// Constants and bounded terms come first, where they fold into one.
bool sortsBefore(Term a, Term b) {
  const auto key = [](Term term) {
    return std::tuple(!isBounded(term), !term.isConstant(), term.isConstant() ? term.value() : term.node().id,
                      term.low());
  };
  return key(a) < key(b);
}

/// Drops identities, and the repeats of what does not count twice.
void prune(const term::Function& function, std::vector<Term>& leaves) {
  const auto repeats = [&](Term a, Term b) { return a == b && (function.order != Order::Sum || a.is(0)); };
  leaves.erase(std::unique(leaves.begin(), leaves.end(), repeats), leaves.end());
  if (!function.identity) return;
  std::erase_if(leaves, [&](Term leaf) { return leaf.is(*function.identity); });
  if (leaves.empty()) leaves.push_back(term::constant(function.width, *function.identity));
}

}  // namespace

Reassociator::Reassociator(term::Pool& pool)
    : pool_(pool), rewriter_(pool, [this](const Node& node, std::span<const Term> operands) {
        return rewrite(node, operands);
      }) {}

Term Reassociator::rewrite(const Node& node, std::span<const Term> operands) {
  if (node.bounds != nullptr) return whole(node);
  const term::Pool::Options& options = pool_.options();
  if (!associates(node, options)) {
    const bool commutes = node.kind == Kind::Apply && node.function->order != Order::Fixed &&
                          (options.nansEqual || options.reorder);
    return commutes && sortsBefore(operands[1], operands[0])
               ? pool_.apply(*node.function, {operands[1], operands[0]})
               : Term{};
  }
  if (!roots_.contains(&node)) return {};
  std::vector<Term> leaves;
  for (std::vector<Term> pending(operands.begin(), operands.end()); !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (sameOperation(node, next)) {
      for (const Term operand : next.node().operands) pending.push_back(extract(operand, 0, node.width));
    } else {
      leaves.push_back(next);
    }
    if (leaves.size() > kMostLeaves) return {};
  }
  std::ranges::sort(leaves, sortsBefore);
  if (node.kind == Kind::Apply) prune(*node.function, leaves);
  Term total = leaves[0];
  for (const Term leaf : std::span(leaves).subspan(1)) total = rebuild(pool_, node, std::array{total, leaf});
  return total;
}

Term Reassociator::operator()(Term term) {
  if (term.isConstant()) return term;
  roots_.insert(&term.node());
  visitNodes(std::array{term}, [&](const Node& node) {
    if (!seen_.insert(&node).second) return false;
    for (const Term operand : node.operands) {
      if (!operand.isConstant() && !sameOperation(node, operand)) roots_.insert(&operand.node());
    }
    return true;
  });
  return rewriter_(term);
}

}  // namespace lanesmith::prove

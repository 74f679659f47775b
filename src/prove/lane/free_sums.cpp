#include "prove/lane/free_sums.h"

#include <algorithm>
#include <ranges>

#include "numeric/number.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

using term::Kind;
using term::Node;
using term::Term;
using Counts = std::unordered_map<Term, int, term::TermHash>;

bool isZero(Term term) { return term.isConstant() && numeric::magnitudeOf(term).is(0); }

const Node* sumBy(const term::Function& add, Term term) {
  const Node* node = wholeNode(term, Kind::Apply);
  return node != nullptr && node->function == &add ? node : nullptr;
}

/// The function, if `term` passes a sum through an open fact, such as the precision of a reduction.
const term::Function* openFactOn(Term term) {
  const Node* node = wholeNode(term, Kind::Apply);
  const bool open = node != nullptr && node->function->meaning == term::Function::Meaning::Open;
  return open && node->operands.size() == 1 && node->operands[0].width() == node->width ? node->function
                                                                                        : nullptr;
}

/// If `tree` adds up just `terms` and zeros: whether one of those zeros is +0. Any part may be a reduction of
/// its own, and so pass through `reduction`.
std::optional<bool> addsUp(const term::Function& add, const term::Function* reduction, Term tree,
                           Counts terms) {
  bool addsPlusZero = false;
  for (std::vector<Term> pending{tree}; !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (const auto found = terms.find(next); found != terms.end()) {
      if (--found->second == 0) terms.erase(found);
    } else if (const Node* node = sumBy(add, next)) {
      pending.insert(pending.end(), node->operands.begin(), node->operands.end());
    } else if (reduction != nullptr && openFactOn(next) == reduction) {
      pending.push_back(next.node().operands[0]);
    } else if (isZero(next)) {
      addsPlusZero |= next.is(0);
    } else {
      return std::nullopt;
    }
  }
  return terms.empty() ? std::optional(addsPlusZero) : std::nullopt;
}

}  // namespace

uint64_t FreeSums::hashOf(Term term) const {
  const Node* node = wholeNode(term, Kind::Apply);
  if (const auto known = hashes_.find(node); known != hashes_.end()) return known->second;
  return isZero(term) ? 0 : term::TermHash{}(term);
}

void FreeSums::index() {
  if (target_.isNone()) return;
  std::vector<const Node*> fresh;
  visitNodes(std::array{target_}, [&](const Node& node) {
    if (!seen_.insert(&node).second) return false;
    const bool adds = node.kind == Kind::Apply && node.function->order == term::Function::Order::Sum;
    if (adds || openFactOn(whole(node)) != nullptr) fresh.push_back(&node);
    return true;
  });
  std::ranges::sort(fresh, {}, &Node::id);
  for (const Node* node : fresh) {
    uint64_t hash = 0;
    for (const Term operand : node->operands) hash += hashOf(operand);
    sums_[hashes_[node] = hash].push_back(node);
  }
}

// Wherever zeros are added, all that they do is make +0 of a sum that would be -0.
Term FreeSums::choose(ir::Element element, std::span<const Term> operands) {
  index();
  const term::Function& add = numeric::arithmetic(numeric::Operation::Add, element);
  Counts terms;
  uint64_t hash = 0;
  bool hasPlusZero = false;
  bool neverMinusZero = false;
  for (Term term : operands.subspan(1)) {
    term = simplifier_.asOperand(add, term);
    neverMinusZero |= simplifier_.analysis().has(term, element, kNotMinusZero);
    // The target's normal form has taken such a zero out of the term, if NaNs allow that.
    if (const Node* node = sumBy(add, term);
        node != nullptr && node->operands[1].is(0) && node->pool->options().nansEqual) {
      term = node->operands[0];
      hasPlusZero = true;
    }
    hasPlusZero |= term.is(0);
    if (isZero(term)) continue;
    ++terms[term];
    hash += hashOf(term);
  }
  const auto found = sums_.find(hash);
  if (found == sums_.end()) return operands[0];
  for (const Node* tree : found->second | std::views::reverse) {
    const std::optional<bool> addsPlusZero = addsUp(add, openFactOn(operands[0]), whole(*tree), terms);
    if (!addsPlusZero || (*addsPlusZero && !neverMinusZero)) continue;
    if (*addsPlusZero || !hasPlusZero) return whole(*tree);
    const Node sum{.kind = Kind::Apply, .width = tree->width, .function = &add};
    return simplifier_.make(sum, std::array{whole(*tree), term::constant(tree->width, 0)});
  }
  return operands[0];
}

}  // namespace lanesmith::prove

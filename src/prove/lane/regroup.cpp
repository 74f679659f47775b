#include "prove/lane/regroup.h"

#include <algorithm>

#include "term/bounded.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

using numeric::Operation;
using Order = term::Function::Order;
using term::Kind;
using term::Node;
using term::Term;

/// A shared subtree counts once for each use, so a tree can be far larger than its term. One that is this
/// many times larger is left as it is.
constexpr size_t kMostRepeats = 16;

bool isExtreme(const Node& node) {
  return node.kind == Kind::Apply &&
         (node.function->order == Order::Free || node.function->order == Order::FreeButForNan);
}

/// Constants and bounded terms come first, where they fold into one.
auto sortKey(Term term) {
  return std::tuple(!isBounded(term), !term.isConstant(), term.isConstant() ? term.value() : term.node().id,
                    term.low());
}

}  // namespace

bool Regrouper::associates(const Node& node) {
  if (node.bounds != nullptr) return false;
  if (node.kind != Kind::Apply) return isAssociative(node.kind);
  const term::Pool::Options& options = pool_.options();
  if (!isExtreme(node)) return options.reorder && steps_.isStep(node);
  PropertyAnalysis& analysis = simplifier_.analysis();
  const std::optional<Signature>& signature = analysis.infoOf(*node.function).signature;
  return signature && (node.function->order == Order::Free || options.nansEqual || options.reorder ||
                       analysis.has(whole(node), signature->result, kNotNan));
}

bool Regrouper::continues(const Node& node, Term operand) {
  if (operand.isConstant() || operand.low() != 0 || operand.node().kind != node.kind) return false;
  const Node& inner = operand.node();
  // The low bits of a wider integer sum are the sum of its operands' low bits, so those count too.
  if (node.kind != Kind::Apply) return associates(inner);
  if (inner.width != node.width) return false;
  if (isExtreme(node)) return inner.function == node.function && associates(inner);
  const Signature* ours = steps_.signatureOf(node);
  const Signature* theirs = steps_.signatureOf(inner);
  return theirs != nullptr && theirs->result == ours->result && theirs->overflow == ours->overflow &&
         associates(inner);
}

void Regrouper::findRoots(Term term) {
  if (term.isConstant()) return;
  roots_.insert(&term.node());
  std::vector<const Node*> fresh;
  visitNodes(std::array{term}, [&](const Node& node) {
    if (!seen_.insert(&node).second) return false;
    fresh.push_back(&node);
    return true;
  });
  std::ranges::sort(fresh, {}, &Node::id);
  for (const Node* node : fresh) {
    const bool inTree = associates(*node);
    for (size_t i = 0; i < node->operands.size(); ++i) {
      const Term operand = node->operands[i];
      const bool isFactor = node->operands.size() == 3 && i < 2;
      if (operand.isConstant() || (inTree && !isFactor && continues(*node, operand))) continue;
      if (associates(operand.node())) roots_.insert(&operand.node());
    }
  }
}

std::optional<Regrouper::Leaves> Regrouper::leavesOf(const Node& root, std::span<const Term> operands) {
  Leaves leaves;
  std::vector<Term> pending;
  const auto open = [&](std::span<const Term> all) {
    if (all.size() == 3) leaves.products.emplace_back(all[0], all[1]);
    for (const Term operand : all.subspan(all.size() == 3 ? 2 : 0))
      pending.push_back(extract(operand, 0, root.width));
  };
  std::unordered_set<const Node*> inner;
  size_t opened = 0;
  for (open(operands); !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (!continues(root, next)) {
      leaves.plain.push_back(next);
    } else if (inner.insert(&next.node()).second || !isExtreme(root)) {
      if (++opened > kMostRepeats * inner.size()) return std::nullopt;
      open(next.node().operands);
    }
  }
  std::ranges::sort(leaves.plain, {}, sortKey);
  return leaves;
}

Term Regrouper::chain(const Node& shape, std::span<const Term> leaves) {
  Term total = leaves[0];
  for (const Term leaf : leaves.subspan(1)) {
    total = rebuild(pool_, shape, std::array{total, leaf});
    if (!total.isConstant()) std::ignore = associates(total.node());
  }
  return total;
}

// A running maximum or sum whose every value is used takes one step for each, and not one for each leaf.
Term Regrouper::extended(const Node& root, std::span<const Term> operands) {
  for (size_t i = 0; i < 2 && operands.size() == 2; ++i) {
    const Term old = operands[i];
    const Term leaf = operands[1 - i];
    if (!continues(root, old) || old.node().width != root.width || !chains_.contains(&old.node())) continue;
    if (isBounded(leaf) || continues(root, leaf) || (isExtreme(root) && headOf(leaf))) continue;
    const auto earlier = [&](Term last) { return continues(root, last) || sortKey(last) < sortKey(leaf); };
    if (std::ranges::all_of(old.node().operands, earlier)) return chain(root, std::array{old, leaf});
  }
  return {};
}

std::optional<std::pair<std::string_view, uint64_t>> Regrouper::headOf(Term leaf) {
  const Node* node = wholeNode(leaf, Kind::Apply);
  const auto signature =
      node != nullptr ? simplifier_.analysis().infoOf(*node->function).signature : std::nullopt;
  if (!signature) return std::nullopt;
  if (!signature->operation || signature->operation == Operation::Negate) return {{node->function->name, 0}};
  if (signature->operation != Operation::Multiply || !node->operands[1].isConstant()) return std::nullopt;
  return {{node->function->name, node->operands[1].value()}};
}

// The identities of a minimum or maximum hold for any two of its leaves.
Term Regrouper::extreme(const Node& root, std::vector<Term> leaves) {
  const auto combined = [&](Term a, Term b) {
    const Term both = simplifier_.make(root, std::array{a, b});
    return continues(root, both) ? Term{} : both;
  };
  leaves.erase(std::ranges::unique(leaves).begin(), leaves.end());
  std::map<std::pair<std::string_view, uint64_t>, Term> groups;
  std::vector<Term> kept;
  for (const Term leaf : leaves) {
    const auto head = headOf(leaf);
    const bool folds = leaf.isConstant() && !kept.empty();
    Term* group = head ? &groups[*head] : folds ? &kept.back() : nullptr;
    const Term merged = group == nullptr ? Term{} : group->isNone() ? leaf : combined(*group, leaf);
    (merged.isNone() ? kept.emplace_back() : *group) = merged.isNone() ? leaf : merged;
  }
  for (const auto& [head, group] : groups)
    kept.push_back(std::ranges::binary_search(leaves, sortKey(group), {}, sortKey) ? group : regroup_(group));
  std::ranges::sort(kept, {}, sortKey);

  const ir::Element element = simplifier_.analysis().infoOf(*root.function).signature->result;
  const auto absorbs = [&](Term leaf) { return combined(leaf, kept[0]) == leaf; };
  if (kept.size() > 1 && kept[0].isConstant() &&
      (kept[0].value() == root.function->identity ||
       (kept[0].is(0) && !isInteger(element) && std::any_of(kept.begin() + 1, kept.end(), absorbs))))
    kept.erase(kept.begin());
  // One leaf may be a NaN of its own, which the operation replaces.
  if (kept.size() == 1 && !pool_.options().reorder && !simplifier_.sameNans(kept[0], whole(root), element))
    return simplifier_.make(root, std::array{kept[0], kept[0]});
  const Term total = chain(root, kept);
  if (kept.size() > 1 && !kept[0].is(0) && !total.isConstant()) chains_.insert(&total.node());
  return total;
}

// Wherever zeros are added, all that they do is make +0 of a sum that would be -0.
Term Regrouper::sum(const Signature& signature, Leaves leaves) {
  PropertyAnalysis& analysis = simplifier_.analysis();
  const auto function = [&](Operation operation) {
    return &numeric::arithmetic(operation, signature.result, signature.overflow);
  };
  auto& [plain, products] = leaves;
  const bool hadZero = !plain.empty() && plain[0].is(0);
  std::erase_if(
      plain, [&](Term leaf) { return leaf.isConstant() && !analysis.has(leaf, signature.result, kNotZero); });
  const auto isSquare = [](const std::pair<Term, Term>& factors) { return factors.first == factors.second; };
  const auto absorbs = [&](Term leaf) { return analysis.has(leaf, signature.result, kNotMinusZero); };
  const bool needsZero =
      hadZero && std::ranges::none_of(plain, absorbs) && std::ranges::none_of(products, isSquare);
  const Node add{.kind = Kind::Apply,
                 .width = static_cast<uint8_t>(bits(signature.result)),
                 .function = function(Operation::Add)};
  if (needsZero || plain.empty())
    plain.insert(plain.begin(), term::constant(add.width, needsZero ? 0 : *add.function->identity));
  Term total = chain(add, plain);
  if (plain.size() > 1 && !needsZero && !total.isConstant()) chains_.insert(&total.node());

  for (auto& [a, b] : products) {
    if (sortKey(a) < sortKey(b)) std::swap(a, b);
  }
  std::ranges::sort(products, {},
                    [](const auto& both) { return std::pair(sortKey(both.first), sortKey(both.second)); });
  const term::Function* fused = products.empty() ? nullptr : function(Operation::MultiplyAdd);
  for (const auto& [a, b] : products) {
    total = pool_.apply(*fused, {a, b, total});
    if (!total.isConstant()) std::ignore = associates(total.node());
  }
  return total;
}

Term Regrouper::operator()(const Node& node, std::span<const Term> operands) {
  if (!associates(node)) return {};
  Term total = roots_.contains(&node) ? extended(node, operands) : Term{};
  if (!total.isNone()) {
    if (!total.isConstant()) chains_.insert(&total.node());
    return total;
  }
  std::optional<Leaves> leaves = roots_.contains(&node) ? leavesOf(node, operands) : std::nullopt;
  if (leaves && isExtreme(node)) return extreme(node, std::move(leaves->plain));
  if (leaves && node.kind == Kind::Apply) return sum(*steps_.signatureOf(node), std::move(*leaves));
  total = leaves ? chain(node, leaves->plain) : rebuild(pool_, node, operands);
  if (!total.isConstant() && associates(total.node()) && leaves) chains_.insert(&total.node());
  if (!total.isConstant() && associates(total.node()) && !roots_.contains(&node))
    inner_.try_emplace(&total.node());
  return total;
}

Term Regrouper::asRoot(Term term) {
  if (term.isConstant() || !inner_.contains(&term.node())) return term;
  const Node& node = term.node();
  if (inner_[&node].isNone()) {
    inner_[&node] = whole(node);
    roots_.insert(&node);
    const Term total = (*this)(node, node.operands);
    inner_[&node] = total;
  }
  return extract(inner_[&node], term.low(), term.width());
}

std::vector<Term> Regrouper::withRoots(const Node& node, std::span<const Term> operands) {
  std::vector<Term> all(operands.begin(), operands.end());
  for (size_t i = 0; i < all.size(); ++i) {
    const bool isFactor = all.size() == 3 && i < 2;
    if (isFactor || !associates(node) || !continues(node, all[i])) all[i] = asRoot(all[i]);
  }
  return all;
}

}  // namespace lanesmith::prove

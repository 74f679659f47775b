// Trees of one associative operation.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "prove/lane/simplifier.h"
#include "prove/lane/sum_steps.h"

namespace lanesmith::prove {

/// Gives all trees with the same leaves one shape, as far as the pool's options allow. A solver cannot do
/// that for a reduction of any size.
class Regrouper {
 public:
  /// `regroup` is this regrouping of a whole simplified term.
  Regrouper(term::Pool& pool, Simplifier& simplifier, std::function<term::Term(term::Term)> regroup)
      : pool_(pool), simplifier_(simplifier), regroup_(std::move(regroup)), steps_(simplifier.analysis()) {}

  /// Finds the roots of the trees in the simplified `term`. Flattening at every inner node would be
  /// quadratic.
  void findRoots(term::Term term);
  /// What replaces `node`, given what replaces its operands. No term, if it is in no tree.
  [[nodiscard]] term::Term operator()(const term::Node& node, std::span<const term::Term> operands);
  /// `term` as the root of its tree, if it has only been mapped as an inner node of another.
  [[nodiscard]] term::Term asRoot(term::Term term);
  /// `operands` of `node`, with that done to each that starts a tree of its own.
  [[nodiscard]] std::vector<term::Term> withRoots(const term::Node& node,
                                                  std::span<const term::Term> operands);

 private:
  struct Leaves {
    std::vector<term::Term> plain;
    std::vector<std::pair<term::Term, term::Term>> products;  ///< The factors of fused multiply-adds.
  };

  [[nodiscard]] bool associates(const term::Node& node);
  /// Whether `operand` is an inner node of the tree that `node` is in.
  [[nodiscard]] bool continues(const term::Node& node, term::Term operand);
  [[nodiscard]] std::optional<Leaves> leavesOf(const term::Node& root, std::span<const term::Term> operands);
  [[nodiscard]] term::Term extended(const term::Node& root, std::span<const term::Term> operands);
  [[nodiscard]] term::Term chain(const term::Node& shape, std::span<const term::Term> leaves);

  /// A leaf's function and constant operand, if a minimum or maximum may be taken before that function.
  [[nodiscard]] std::optional<std::pair<std::string_view, uint64_t>> headOf(term::Term leaf);
  [[nodiscard]] term::Term extreme(const term::Node& root, std::vector<term::Term> leaves);
  [[nodiscard]] term::Term sum(const Signature& signature, Leaves leaves);

  term::Pool& pool_;
  Simplifier& simplifier_;
  std::function<term::Term(term::Term)> regroup_;
  SumSteps steps_;
  std::unordered_set<const term::Node*> seen_;
  std::unordered_set<const term::Node*> roots_;
  /// What inner nodes were mapped to, and what that becomes as a root, once it is known.
  std::unordered_map<const term::Node*, term::Term> inner_;
  std::unordered_set<const term::Node*> chains_;  ///< Those that a later leaf only extends.
};

}  // namespace lanesmith::prove

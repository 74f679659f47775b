#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "term/pool.h"

namespace lanesmith::term {

/// `node` with other operands, simplified again, in `pool`. Not for a variable.
[[nodiscard]] Term rebuild(Pool& pool, const Node& node, std::span<const Term> operands);

/// Whether the operands of a tree of this operation may be taken in any order, as the pool's options stand.
[[nodiscard]] bool associates(const Node& node);

/// Maps terms bottom-up into `pool`, which may be their own, and remembers what it has mapped.
class Rewriter {
 public:
  /// Gives the replacement of a whole node from its mapped operands, or no term to rebuild it as it is.
  using Rule = std::function<Term(const Node&, std::span<const Term>)>;

  /// If `enters` is given, a node that it refuses stays as it is.
  Rewriter(Pool& pool, Rule rule, std::function<bool(const Node&)> enters = {})
      : pool_(pool), rule_(std::move(rule)), enters_(std::move(enters)) {}
  [[nodiscard]] Term operator()(Term term);

 private:
  [[nodiscard]] Term mapped(Term term) const;

  Pool& pool_;
  Rule rule_;
  std::function<bool(const Node&)> enters_;
  std::unordered_map<const Node*, Term> done_;
};

/// Calls `visit` once on each node that `roots` reach, and goes below a node only if it returns true.
void visitNodes(std::span<const Term> roots, const std::function<bool(const Node&)>& visit);

/// A node that `roots` reach and that is `wanted`, or null.
[[nodiscard]] const Node* findNode(std::span<const Term> roots,
                                   const std::function<bool(const Node&)>& wanted);

/// Every node that `roots` reach, each after its operands.
[[nodiscard]] std::vector<const Node*> nodesOf(std::span<const Term> roots);

/// `term` with every Exact function replaced by its circuit, or only those that `opens` accepts.
[[nodiscard]] Term expand(Term term, const std::function<bool(const Function&)>& opens = {});

}  // namespace lanesmith::term

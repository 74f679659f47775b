// Conditions on integer terms, translated into linear inequalities. For the files of this folder.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "term/state.h"

namespace lanesmith::term {

/// Each atom and each product of atoms is one variable. What cannot be translated is left out, so the system
/// has a solution wherever the conditions hold.
class System {
 public:
  explicit System(Pool& pool) : pool_(&pool), known_(pool.state().facts.size()) {}

  void require(Term condition, bool holds = true);
  /// Does without the facts that hold a product. False if there are none, or if the conditions hold none.
  [[nodiscard]] bool dropProductFacts();
  /// Makes a variable for the sum, whose range `solve` then gives.
  void watch(const Linear& sum);

  /// Nothing if there is no solution. With no sum to watch, it stops at the first case that may have one.
  /// Cases are told apart until `budget` is spent.
  [[nodiscard]] std::optional<Range> solve(int& budget) &&;

 private:
  /// Two ways for a condition to hold, or the two arms of a choice of integers.
  struct Fork {
    const Node* node = nullptr;
    bool holds = true;
  };

  [[nodiscard]] int variableOf(const Node& atom);
  [[nodiscard]] int freshVariable(Range range);
  [[nodiscard]] Inequality rowOf(const Linear& linear);
  [[nodiscard]] Inequality valueOf(Term term);
  /// `low + gap <= high`.
  void order(const Inequality& low, Inequality high, Wide gap = 0);
  void equate(const Inequality& a, const Inequality& b);
  void define(const Node& atom, int variable);
  void take(const Fork& fork, bool first);
  void includeFacts();
  [[nodiscard]] std::optional<Inequality> product(const Inequality& a, const Inequality& b) const;
  void multiplyRows(Inequalities& system) const;
  [[nodiscard]] std::optional<Range> solveRelaxed() const;

  Pool* pool_;
  Inequalities system_;
  std::map<const Node*, int> variables_;
  /// The atoms that each variable is the product of, and the way back. A variable of no atom has none.
  std::vector<std::vector<const Node*>> factors_;
  std::map<std::vector<const Node*>, int> products_;
  std::vector<std::pair<Term, bool>> decided_;
  std::vector<Fork> forks_;
  std::vector<bool> known_;  ///< For each fact, whether it is included.
  int watched_ = -1;
};

}  // namespace lanesmith::term

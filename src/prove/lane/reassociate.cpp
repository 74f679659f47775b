#include "prove/lane/reassociate.h"

#include <algorithm>

#include "numeric/any_order.h"
#include "prove/lane/free_sums.h"
#include "prove/lane/regroup.h"
#include "term/rewrite.h"

namespace lanesmith::prove {

using term::Kind;
using term::Node;
using term::Term;

class Reassociator::Passes {
 public:
  explicit Passes(term::Pool& pool)
      : simplifier_(pool),
        regrouper_(pool, simplifier_, [this](Term term) { return regroup(term); }),
        freeSums_(simplifier_),
        simplify_(pool, std::bind_front(&Passes::simplified, this)),
        regroup_(pool, std::bind_front(&Passes::regrouped, this)) {}

  Term normalise(Term term, Term target) {
    freeSums_.lookIn(target);
    return regroup(narrowed(simplify_(term)));
  }

 private:
  static bool isLeaf(const Node& node) { return node.kind == Kind::Variable || node.bounds != nullptr; }

  /// The low bits of an integer sum, as a sum of that width.
  static Term narrowed(Term term) {
    if (term.isConstant() || term.low() != 0) return term;
    const Node& sum = term.node();
    if (sum.kind != Kind::Add || isLeaf(sum) || sum.width == term.width()) return term;
    return extract(sum.operands[0], 0, term.width()) + extract(sum.operands[1], 0, term.width());
  }

  Term simplified(const Node& node, std::span<const Term> operands) {
    return isLeaf(node) ? whole(node) : simplifier_.make(node, operands);
  }

  Term regroup(Term term) {
    regrouper_.findRoots(term);
    return regrouper_.asRoot(regroup_(term));
  }

  Term regrouped(const Node& node, std::span<const Term> mapped) {
    if (isLeaf(node)) return whole(node);
    const std::vector<Term> operands = regrouper_.withRoots(node, mapped);
    if (const auto element = node.kind == Kind::Apply ? numeric::anyOrderSumOf(*node.function) : std::nullopt)
      return freeSums_.choose(*element, operands);
    if (const Term tree = regrouper_(node, operands); !tree.isNone()) return tree;
    return std::ranges::equal(operands, node.operands) ? whole(node) : simplifier_.make(node, operands);
  }

  Simplifier simplifier_;
  Regrouper regrouper_;
  FreeSums freeSums_;
  term::Rewriter simplify_;
  term::Rewriter regroup_;
};

Reassociator::Reassociator(term::Pool& pool) : passes_(std::make_unique<Passes>(pool)) {}
Reassociator::~Reassociator() = default;

Term Reassociator::operator()(Term term) { return passes_->normalise(term, {}); }

std::pair<Term, Term> Reassociator::operator()(Term source, Term target) {
  target = passes_->normalise(target, {});
  return {passes_->normalise(source, target), target};
}

}  // namespace lanesmith::prove

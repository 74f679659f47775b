#include "prove/check/refinement.h"

#include <algorithm>
#include <map>

#include "exec/symbols.h"

namespace lanesmith::prove {
namespace {

using term::Kind;
using term::Node;
using term::Term;

constexpr int kDeepest = 256;

class Chooser {
 public:
  Term operator()(Term expected, Term actual, int depth) {
    if (expected == actual || expected.isConstant() || depth > kDeepest) return expected;
    const Node& node = expected.node();
    if (exec::isVariable(node, exec::space::kUndefined)) return actual;
    if (node.kind == Kind::Variable || node.bounds != nullptr) return expected;
    const auto key = std::tuple(node.id, expected.low(), expected.width(), term::TermHash{}(actual));
    if (const auto known = chosen_.find(key); known != chosen_.end()) return known->second;
    return chosen_[key] = choose(expected, actual, depth + 1);
  }

 private:
  Term choose(Term expected, Term actual, int depth) {
    const Node& node = expected.node();
    std::vector<Term> operands(node.operands.begin(), node.operands.end());
    if (node.kind == Kind::Concat) {
      int low = node.width;
      for (Term& piece : operands)
        piece = (*this)(piece, extract(actual, low -= piece.width(), piece.width()), depth);
    } else if (haveSameOperation(expected, actual)) {
      for (size_t i = 0; i < operands.size(); ++i)
        operands[i] = (*this)(operands[i], actual.node().operands[i], depth);
    } else if (node.kind == Kind::Ite) {
      const auto arm = [&](size_t i) {
        return (*this)(extract(operands[i], expected.low(), expected.width()), actual, depth);
      };
      const auto isKept = [&](size_t i) {
        return arm(i) == extract(operands[i], expected.low(), expected.width());
      };
      if (!isKept(1) || !isKept(2)) return ite(operands[0], arm(1), arm(2));
    }
    if (std::ranges::equal(operands, node.operands)) return expected;
    return extract(rebuild(*node.pool, node, operands), expected.low(), expected.width());
  }

  /// Any choice is a value of the source, so a collision of hashes is harmless.
  std::map<std::tuple<uint32_t, int, int, size_t>, Term> chosen_;
};

}  // namespace

bool haveSameOperation(Term a, Term b) {
  if (a.isConstant() || b.isConstant() || a.low() != b.low()) return false;
  const Node& x = a.node();
  const Node& y = b.node();
  return x.kind == y.kind && x.kind != Kind::Variable && x.width == y.width && x.function == y.function &&
         std::ranges::equal(x.operands, y.operands, {}, &Term::width, &Term::width);
}

Term chooseUndefined(Term expected, Term actual) { return Chooser()(expected, actual, 0); }

}  // namespace lanesmith::prove
